"""A forum's checks, and how often each has been tried this week."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, time, timedelta
from typing import NamedTuple

from django.http import Http404

from characters.models import Character
from combat.checks.records import PLAYERS_WEEKLY
from combat.models import Attempt, Check
from combat.models.checks import system_checks
from forums.models import Forum


class OpenCheck(NamedTuple):
    """As one player sees it."""

    check: Check
    used: int

    @property
    def left(self) -> int:
        return max((self.check.weekly_limit or PLAYERS_WEEKLY) - self.used, 0)


def checks_of(forum: Forum) -> list[Check]:
    """The system's come first. One of those has no row until it is given a limit or opened."""
    if not forum.has_checks:
        return []
    stored = {each.key: each for each in forum.checks.defer("history", "senders").order_by("pk")}
    listed = []
    for key, action in system_checks(forum).items():
        listed.append(stored.get(key) or Check(forum=forum, key=key))
        listed[-1].name = action["name"]
    return listed + [each for each in stored.values() if each.is_own]


def check_of(forum: Forum, key: str) -> Check:
    if found := next((each for each in checks_of(forum) if each.key == key), None):
        return found
    raise Http404


def open_checks(character: Character) -> list[OpenCheck]:
    checks = (each for each in checks_of(character.forum) if each.open_to_players)
    return [OpenCheck(each, attempts_this_week(each, [character]).total()) for each in checks]


def week_start(forum: Forum) -> datetime:
    """Monday's midnight, by the forum's clock."""
    today = forum.today()
    return datetime.combine(today - timedelta(days=today.weekday()), time(), forum.zone)


def attempts_this_week(check: Check, characters: Iterable[Character] | None = None) -> Counter[int]:
    """By the character's key. Those that were taken back do not count."""
    attempts = Attempt.objects.standing().filter(
        entry__forum=check.forum,
        entry__check_key=check.key,
        entry__created__gte=week_start(check.forum),
    )
    if characters is not None:
        attempts = attempts.filter(character__in=characters)
    return Counter(attempts.values_list("character", flat=True))
