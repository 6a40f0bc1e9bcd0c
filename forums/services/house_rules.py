"""Changing a forum's house rules. Sheets live in the app above this one, so it hears by signal."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.dispatch import Signal

from forums.models import Forum
from forums.records import Json

house_rules_proposed = Signal()  # answered with a list of `SheetImpact`
house_rules_changing = Signal()  # its receiver stores the rules and the sheets in one transaction


@dataclass(frozen=True)
class SheetImpact:
    name: str
    lines: list[str]


def house_rules_impacts(forum: Forum, chosen: Json) -> list[SheetImpact]:
    """The sheets whose numbers would change if the forum's house rules became `chosen`."""
    stored = Forum.objects.get(pk=forum.pk)
    answers: Any = house_rules_proposed.send(Forum, forum=stored, chosen=chosen)
    return [impact for _receiver, impacts in answers for impact in impacts]


def house_rules_save(*, forum: Forum, chosen: Json, user: AbstractBaseUser) -> None:
    """Call it outside a transaction if you can: it does its long work before taking the lock."""
    house_rules_changing.send(Forum, forum=forum, chosen=chosen, author=user.get_username())
    forum.house_rules = chosen
