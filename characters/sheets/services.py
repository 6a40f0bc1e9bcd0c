"""Every write to a character. Each leaves a line in its history."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import Count, ProtectedError, Sum
from django.utils.translation import gettext as _

from characters.ledger.grants import counted_in, grant_record
from characters.ledger.history import extra_changed
from characters.models import Change, Character, Entry, Grant, Named, SheetHolder
from characters.sheets.history import change_worded, changes_by_time, differences_until_today, line
from characters.sheets.locking import forum_lock as forum_lock
from characters.sheets.milestones import milestones_until_today
from characters.sheets.portraits import portrait_replace
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import Rewrite, rewrite_of, rewrites_store
from characters.systems.forms import GrowthForm
from characters.systems.values import SheetData
from forums.errors import Refusal, Stale
from forums.models import Forum
from forums.quotas.room import require_room_in
from forums.records import dump

Details = Mapping[str, Any]  # values for the model's own fields; a portrait is its bytes, or b""
Revision = Callable[[SheetData[Any]], SheetData[Any]]


def refresh_under_lock(row: Named) -> None:
    """Take the forum's lock, and read again what may have changed before it was ours."""
    forum = row.forum
    forum_lock(forum)
    if not row.pk:
        return
    row.refresh_from_db()
    row.forum = forum


def version_check(holder: SheetHolder, version: int | None) -> None:
    if version is not None and version != holder.version:
        raise Stale(
            _("This sheet has changed since the page was opened. Look it over, then save again.")
        )


def holder_store(
    holder: SheetHolder,
    sheet_data: SheetData[Any],
    details: Details,
    before: SheetData[Any] | None = None,
) -> None:
    sheets = Sheets(holder.forum)
    entries = list(Entry.objects.filter(pk__in=[entry.pk for entry in sheet_data.entries]))
    sheets.check(sheets.sheet_data(sheet_data.build, entries), before)
    for name, value in details.items():
        if name == "portrait":
            portrait_replace(getattr(holder, name), value)
        else:
            setattr(holder, name, value)
    holder.build = dump(sheet_data.build, brief=True)
    holder.version += 1
    holder.save()
    holder.entries.set(entries)


def change_record(
    character: Character,
    words: Callable[[], list[str]],
    user: AbstractBaseUser,
    reason: str = "",
    *,
    private: bool = False,
) -> None:
    author = user.get_username()
    Change.objects.bulk_create(
        change_worded(character, words, author=author, reason=reason, private=private)
    )


@transaction.atomic
def character_create(
    *,
    forum: Forum,
    details: Details,
    sheet_data: SheetData[Any],
    user: AbstractBaseUser,
    reason: str = "",
) -> Character:
    forum_lock(forum)
    if Character.objects.filter(forum=forum).called(details["name"]).exists():
        raise Refusal(name_taken(details["name"]))
    require_room_in(forum, characters=1)
    character = Character(forum=forum)
    holder_store(character, sheet_data, details)
    change_record(character, lambda: [_("The sheet is created")], user, reason)
    return character


def name_taken(name: str) -> str:
    return _("This forum already has a character called “%(name)s”.") % {"name": name}


@transaction.atomic
def character_change(
    *,
    character: Character,
    user: AbstractBaseUser,
    reason: str = "",
    revise: Revision = lambda sheet_data: sheet_data,
    details: Details | None = None,
    version: int | None = None,
    headline: Callable[[], str] = str,
    carry: bool = True,
) -> bool:
    """Apply `revise` to the sheet as it stands now. Tells whether anything changed.

    New maximums change no condition, unless `carry` is off because `revise` sees to the pools.
    """
    refresh_under_lock(character)
    sheets = Sheets(character.forum)
    before = sheets.read(character)
    revised = replace(revise(before), rules=sheets.rules)
    if carry:
        revised = sheets.carried(before, revised)
    after = sheets.sheet_data(revised.build, revised.entries)
    old = {name: getattr(character, name) for name in details or {}}
    new = {name: value for name, value in (details or {}).items() if _differs(old[name], value)}
    if not new and before.build == after.build and set(before.entries) == set(after.entries):
        return False
    version_check(character, version)
    namesakes = Character.objects.filter(forum=character.forum).exclude(pk=character.pk)
    if "name" in new and namesakes.called(new["name"]).exists():
        raise Refusal(name_taken(new["name"]))
    author = user.get_username()
    history = edit_history(sheets, character, revised, new, author, reason, headline)
    counted = counted_in(sheets.extra_fields, character, new.get("extras", character.extras))
    holder_store(character, after, new, before)
    Change.objects.bulk_create(history)
    grant_record(
        forum=character.forum, amounts=counted, cause=Grant.Cause.EDIT, author=author, reason=reason
    )
    return True


def edit_history(
    sheets: Sheets,
    character: Character,
    revised: SheetData[Any],
    new: Details,
    author: str,
    reason: str,
    headline: Callable[[], str] = str,
) -> list[Change]:
    """The unsaved lines for an edit that is not stored yet. `new` has the details that change."""
    before, old = sheets.read(character), {name: getattr(character, name) for name in new}
    is_changed = before.build != sheets.sheet_data(revised.build, revised.entries).build

    def words() -> list[str]:
        lines = [*_detail_lines(old, new), *_lines(sheets, before, revised, headline)]
        return lines or ([_("The sheet is corrected")] if is_changed else [])

    history = changes_by_time(sheets, character, before)
    passed = milestones_until_today(sheets, before, revised)
    history += change_worded(character, words, author=author, reason=reason, milestones=passed)
    for field in sheets.extra_fields if "extras" in new else ():
        was, now = field.value_in(old["extras"]), field.value_in(new["extras"])
        if was != now:
            history += extra_changed(character, field, was, now, author=author, reason=reason)
    if "notes" in new:
        history += change_worded(
            character, lambda: [_("The GMs' notes are changed")], author=author, private=True
        )
    return history


def _lines(
    sheets: Sheets, before: SheetData[Any], revised: SheetData[Any], headline: Callable[[], str]
) -> list[str]:
    return list(filter(None, [headline(), *differences_until_today(sheets, before, revised)]))


def _differs(old: Any, new: Any) -> bool:
    return bool(old or new) if isinstance(new, bytes) else bool(old != new)


def _detail_lines(old: Details, new: Details) -> Iterable[str]:
    labels = {"name": _("Name"), "short_name": _("Short name"), "player_name": _("Player")}
    for name, label in labels.items():
        if name in new:
            yield line(label, old[name], new[name])
    if "gender" in new:
        was, now = (str(Character.Gender(each["gender"]).label) for each in (old, new))
        yield line(_("Gender in posts"), was, now)
    if "name_cases" in new and "name" not in new:
        yield _("The name's cases are changed")
    when_set_and_cleared = {
        "description": (_("The description is changed"), _("The description is removed")),
        "profile_url": (_("The profile link is changed"), _("The profile link is removed")),
        "portrait": (_("A new portrait"), _("The portrait is removed")),
        "is_npc": (_("Now an NPC"), _("Now a player's character")),
        "hidden": (_("Hidden from players"), _("Shown to players")),
        "archived": (_("Moved to the archive"), _("Brought back from the archive")),
    }
    for name, (when_set, when_cleared) in when_set_and_cleared.items():
        if name in new:
            yield when_set if new[name] else when_cleared


def character_grow(
    *,
    character: Character,
    form: GrowthForm,
    user: AbstractBaseUser,
    reason: str = "",
    version: int | None = None,
) -> bool:
    return character_change(
        character=character,
        user=user,
        reason=reason,
        revise=partial(_grown, form),
        version=version,
        headline=form.headline,
    )


def _grown(form: GrowthForm, sheet_data: SheetData[Any]) -> SheetData[Any]:
    return sheet_data.with_build(form.grown(sheet_data)) if form.suits(sheet_data) else sheet_data


def roster_version(forum: Forum) -> int:
    """A number that moves whenever any of the forum's characters does."""
    totals = Character.objects.filter(forum=forum).aggregate(sum=Sum("version"), count=Count("pk"))
    return int(totals["sum"] or 0) + int(totals["count"])


def sheets_version(forum: Forum) -> object:
    """Like `roster_version`, with the beasts and the applications."""
    others = (forum.beast_set, forum.application_set)
    return roster_version(forum), [list(each.values_list("pk", "version")) for each in others]


def roster_grow(
    *, forum: Forum, form: GrowthForm, user: AbstractBaseUser, reason: str, version: int
) -> int:
    """Do it to everyone outside the archive. Tells how many changed."""
    _roster_check(forum, version)
    # Before the lock, since wording two thousand histories takes seconds.
    rewrites = list(_roster_grown(Sheets(forum), form, user.get_username(), reason))
    with transaction.atomic():
        forum_lock(forum)
        _roster_check(forum, version)
        rewrites_store(rewrites)
    return len(rewrites)


def _roster_check(forum: Forum, version: int) -> None:
    if version != roster_version(forum):
        raise Stale(
            _("Sheets have changed since the page was opened. Check that this is not already done.")
        )


def _roster_grown(sheets: Sheets, form: GrowthForm, author: str, reason: str) -> Iterator[Rewrite]:
    common = sheets.common_moves()
    roster = sheets.forum.character_set.filter(archived=False).defer("description", "notes")
    for character in roster.prefetch_related("entries"):
        before = sheets.read(character)
        revised = sheets.carried(before, _grown(form, before))
        after = sheets.sheet_data(revised.build, revised.entries)
        if after.build == before.build:
            continue
        if problems := sheets.new_problems(before, after, common):
            raise Refusal(f"{character.name}: {problems[0]}")
        words = partial(_lines, sheets, before, revised, form.headline)
        passed = milestones_until_today(sheets, before, revised)
        yield rewrite_of(
            sheets, character, after, words=words, author=author, reason=reason, milestones=passed
        )


@transaction.atomic
def character_remove(*, character: Character, user: AbstractBaseUser) -> bool:
    """Delete a character, or archive one who has fought. Tells whether it was deleted."""
    try:
        character.delete()
    except ProtectedError:
        character_change(character=character, user=user, details={"archived": True})
        return False
    return True
