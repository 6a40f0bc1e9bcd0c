"""Writes to a forum's catalogue and bestiary, and what they do to the sheets that use them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.models import Application, Beast, Character, Entry, Named, SheetHolder
from characters.sheets.history import differences, line
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import Rewrite, rewrite_of, rewrites_store
from characters.sheets.services import (
    Details,
    character_change,
    forum_lock,
    holder_store,
    refresh_under_lock,
    version_check,
)
from characters.systems.values import SheetData
from forums.errors import Refusal, Stale
from forums.text import search_key


@dataclass(frozen=True)
class Impact:
    """What a change to an entry does to one sheet."""

    holder: SheetHolder
    before: SheetData[Any]
    after: SheetData[Any]
    lines: list[str]
    problems: list[str]


def entry_impacts(entry: Entry, edited: Entry | None) -> list[Impact]:
    """The sheets that have `entry`, as they would be with `edited` in its place, or without it."""
    if not entry.pk:
        return []
    sheets = Sheets(entry.forum)
    holders: list[SheetHolder] = [
        *entry.character_set.prefetch_related("entries"),
        *entry.beast_set.prefetch_related("entries"),
        *entry.application_set.filter(status__in=Application.OPEN).prefetch_related("entries"),
    ]
    impacts = []
    for holder in holders:
        before = sheets.read(holder)
        swapped = (edited if each == entry else each for each in before.entries)
        after = sheets.carried(before, replace(before, entries=tuple(filter(None, swapped))))
        lines = differences(sheets, before, after)
        impacts.append(Impact(holder, before, after, lines, sheets.problems(after)))
    return impacts


def _refuse_illegal(impacts: list[Impact]) -> None:
    if names := [impact.holder.name for impact in impacts if impact.problems]:
        raise Refusal(
            _("This would make sheets illegal: %(names)s. Change those first.")
            % {"names": ", ".join(names)}
        )


def _refuse_namesake(shelf: QuerySet[Any], named: Named, name: str) -> None:
    if shelf.filter(name_key=search_key(name)).exclude(pk=named.pk).exists():
        raise Refusal(_("The catalogue already has “%(name)s”.") % {"name": name})


def _in_words(sheets: Sheets, entry: Entry) -> str:
    return "; ".join([entry.name, *sheets.kinds[entry.kind].describe(entry)])


@transaction.atomic
def entry_save(
    *,
    entry: Entry,
    edited: Entry,
    user: AbstractBaseUser,
    reason: str = "",
    version: int | None = None,
) -> None:
    """Store `edited`, which is a changed copy of `entry`."""
    refresh_under_lock(entry)
    sheets = Sheets(entry.forum)
    # A second tap on Save is stale too, but asks for what is already there.
    if version is not None and entry.version not in {version, edited.version}:
        raise Stale(
            _("This entry has changed since the page was opened. Save again to replace it: %(now)s")
            % {"now": " · ".join(filter(None, [_in_words(sheets, entry), entry.description]))}
        )
    _refuse_namesake(entry.forum.entry_set.filter(kind=entry.kind), entry, edited.name)
    impacts = entry_impacts(entry, edited)
    _refuse_illegal(impacts)
    edited.save()
    if edited.common and not entry.common:
        _check_room_for_common_moves(sheets)
    rewrites_store(_rewrites(sheets, impacts, user, reason, (entry, edited)))


def _check_room_for_common_moves(sheets: Sheets) -> None:
    forum, common = sheets.forum, sheets.common_moves()
    sheets.check(sheets.sheet_data(sheets.load({}), ()))
    for holders in (forum.character_set, forum.beast_set):
        for holder in holders.prefetch_related("entries"):
            if problems := sheets.problems(sheets.read(holder), common):
                raise Refusal(f"{holder.name}: {problems[0]}")


@transaction.atomic
def entry_delete(*, entry: Entry, user: AbstractBaseUser, reason: str = "") -> None:
    forum_lock(entry.forum)
    impacts = entry_impacts(entry, None)
    _refuse_illegal(impacts)
    rewrites_store(_rewrites(Sheets(entry.forum), impacts, user, reason))
    entry.delete()


def _rewrites(
    sheets: Sheets,
    impacts: list[Impact],
    user: AbstractBaseUser,
    reason: str,
    edit: tuple[Entry, Entry] | None = None,
) -> Iterator[Rewrite]:
    def words(impact: Impact) -> list[str]:
        lines = differences(sheets, impact.before, impact.after)
        if edit:
            kind = sheets.kinds[edit[0].kind]
            old, new = (_in_words(sheets, each) for each in edit)
            if old != new:
                lines.insert(0, line(str(kind.name), old, new))
        return lines

    for impact in impacts:
        # A character's version rises in any case, since its page is cached under it.
        if isinstance(impact.holder, Character) or impact.before.build != impact.after.build:
            yield rewrite_of(
                sheets,
                impact.holder,
                impact.after,
                words=partial(words, impact),
                author=user.get_username(),
                reason=reason,
            )


@transaction.atomic
def entry_give(*, entry: Entry, holder: Character | Application, user: AbstractBaseUser) -> None:
    sheets = Sheets(entry.forum)

    def revise(sheet_data: SheetData[Any]) -> SheetData[Any]:
        ousted = sheet_data.entries_of(entry.kind) if sheets.kinds[entry.kind].single else []
        kept = (each for each in sheet_data.entries if each not in ousted)
        return replace(sheet_data, entries=(*kept, entry))

    if isinstance(holder, Character):
        character_change(character=holder, user=user, revise=revise)
    else:
        refresh_under_lock(holder)
        before = sheets.read(holder)
        holder_store(holder, sheets.carried(before, revise(before)), {})


@transaction.atomic
def beast_save(
    *, beast: Beast, details: Details, sheet_data: SheetData[Any], version: int | None
) -> None:
    refresh_under_lock(beast)
    version_check(beast, version)
    _refuse_namesake(beast.forum.beast_set.all(), beast, details["name"])
    sheets = Sheets(beast.forum)
    holder_store(beast, sheets.carried(sheets.read(beast), sheet_data), details)
