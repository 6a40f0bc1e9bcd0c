"""What a change of house rules does to a forum's sheets."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Application, SheetHolder
from characters.sheets.history import differences
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import Rewrite, rewrite_of, rewrites_store
from characters.sheets.services import forum_lock, sheets_version
from characters.systems.values import SheetData
from forums.models import Forum
from forums.records import Json
from forums.services.house_rules import SheetImpact, house_rules_changing, house_rules_proposed
from forums.systems import house_rule_changes

_Move = tuple[SheetHolder, SheetData[Any], SheetData[Any]]


def _moves(sheets: Sheets, chosen: Json) -> Iterator[_Move]:
    """Each sheet that would read differently, as it is and as it would be."""
    forum = sheets.forum
    rules = forum.rules_with(chosen)
    if rules == sheets.rules:
        return
    applications = forum.application_set.filter(status__in=Application.OPEN)
    for holders in (forum.character_set, forum.beast_set, applications):
        for holder in holders.prefetch_related("entries"):
            before = sheets.read(holder)
            after = sheets.carried(before, replace(before, rules=rules))
            if differences(sheets, before, after):
                yield holder, before, after


@receiver(house_rules_proposed)
def _impacts(forum: Forum, chosen: Json, **_details: Any) -> list[SheetImpact]:
    sheets = Sheets(forum)
    return [
        SheetImpact(holder.name, differences(sheets, before, after))
        for holder, before, after in _moves(sheets, chosen)
    ]


def _rewrites(forum: Forum, chosen: Json, author: str) -> list[Rewrite]:
    sheets = Sheets(forum)
    rules = forum.rules_with(chosen)
    with translation.override(forum.language):
        changed = "; ".join(house_rule_changes(forum.rulebook, rules, since=sheets.rules))
        reason = _("The house rules changed. %(rules)s") % {"rules": changed}
        author = author or _("GM")
    return [
        rewrite_of(
            sheets,
            holder,
            after,
            words=partial(differences, sheets, before, after),
            author=author,
            reason=reason,
        )
        for holder, before, after in _moves(sheets, chosen)
    ]


def _stored(forum: Forum) -> tuple[Forum, object]:
    """The forum as it is stored, and a mark that moves whenever its sheets or rules do."""
    stored = Forum.objects.get(pk=forum.pk)
    return stored, (stored.house_rules, sheets_version(stored))


@receiver(house_rules_changing)
def _change_with_sheets(forum: Forum, chosen: Json, author: str = "", **_details: Any) -> None:
    stored, mark = _stored(forum)
    rewrites = _rewrites(stored, chosen, author)
    with transaction.atomic():
        forum_lock(stored)
        stored, mark_now = _stored(forum)
        rewrites_store(rewrites if mark_now == mark else _rewrites(stored, chosen, author))
        # Here, so that nobody reads the new pools by the old rules.
        Forum.objects.filter(pk=forum.pk).update(house_rules=chosen)


# A signal, so that however a forum is saved, its pools are never read against other maximums.
@receiver(pre_save, sender=Forum)
def _follow_saved_rules(instance: Forum, update_fields: Any, **_details: Any) -> None:
    if instance._state.adding or (update_fields is not None and "house_rules" not in update_fields):
        return
    stored = Forum.objects.filter(pk=instance.pk).values_list("house_rules", flat=True).first()
    if stored not in (None, instance.house_rules):
        _change_with_sheets(instance, instance.house_rules)
