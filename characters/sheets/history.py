"""Putting a change to a sheet into words."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, time
from itertools import pairwise
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Change, Character
from characters.sheets.milestones import milestones_by_time
from characters.sheets.reading import Sheets
from characters.systems.values import SheetData
from forums.limits import MAX_REMARK
from forums.text import one_line


def in_every_language(words: Callable[[], list[str]]) -> dict[str, list[str]]:
    wording = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            wording[language] = words()
    return wording


def change_worded(
    character: Character,
    words: Callable[[], list[str]],
    *,
    author: str,
    reason: str = "",
    private: bool = False,
    milestones: Mapping[str, int] | None = None,
) -> list[Change]:
    """An unsaved line of history, or none if there is nothing to say."""
    wording = in_every_language(words)
    if not any(wording.values()):
        return []
    reason = one_line(reason)[:MAX_REMARK]
    return [
        Change(
            character=character,
            author=author,
            reason=reason,
            wording=wording,
            private=private,
            milestones=milestones or None,
        )
    ]


def differences(sheets: Sheets, before: SheetData[Any], after: SheetData[Any]) -> list[str]:
    old, new = _facts(sheets, before), _facts(sheets, after)
    entry_lines = []
    for kind in sheets.kinds.values():
        had, has = before.entries_of(kind.key), after.entries_of(kind.key)
        label = str(kind.name)
        gained = [entry.name for entry in has if entry not in had]
        lost = [entry.name for entry in had if entry not in has]
        if kind.single:
            # It shares a line with the figure of its name, such as a clan of the player's own.
            old[label] = ", ".join(lost) or old.get(label, "")
            new[label] = ", ".join(gained) or new.get(label, "")
        else:
            entry_lines += [line(label, "", name) for name in gained]
            entry_lines += [line(label, name, "") for name in lost]
    lines = [
        _("Fit to fight again")
        if label == _("Condition") and _has_come_round(sheets, before, after)
        else line(label, old.get(label, ""), new.get(label, ""))
        for label in old | new
        if old.get(label, "") != new.get(label, "")
    ]
    return lines + entry_lines


def differences_until_today(
    sheets: Sheets, before: SheetData[Any], revised: SheetData[Any]
) -> list[str]:
    """The change, and then what it brings due at once: a death, and a rising set for today."""
    after = sheets.sheet_data(revised.build, revised.entries)
    due = differences(sheets, revised, after) if after.build != revised.build else []
    return differences(sheets, before, revised) + due


def line(label: str, old: str, new: str) -> str:
    if not old:
        return f"{label}: {new}"
    if not new and old[-1].isdecimal():
        return f"{label}: {old} → —"
    if not new:
        return _("%(label)s: no longer “%(old)s”") % {"label": label, "old": old}
    return f"{label}: {old} → {new}"


def _has_come_round(sheets: Sheets, before: SheetData[Any], after: SheetData[Any]) -> bool:
    return bool(sheets.system.life(before).out_as) and not sheets.system.standing(after).label


def _facts(sheets: Sheets, sheet_data: SheetData[Any]) -> dict[str, str]:
    facts = {_("Condition"): sheets.system.standing(sheet_data).label}
    # Causes, such as a level or a title, before the numbers that follow from them.
    figures = sorted(
        sheets.system.figures(sheet_data), key=lambda figure: figure.group == "derived"
    )
    return facts | {figure.label: figure.text for figure in figures}


def changes_by_time(
    sheets: Sheets, character: Character, sheet_data: SheetData[Any]
) -> list[Change]:
    """What has lapsed or come due since the sheet was last saved, oldest first and unsaved.

    Nothing runs on a schedule: pages show these as they find them, and the next write stores them.
    """
    stored = sheets.load(character.build)
    days = [day for day in sheets.system.turning_days(stored) if day <= sheets.today]
    steps = [
        replace(sheet_data, build=stored, rules=sheets.rules, today=sheets.today),
        *(sheets.sheet_data(stored, sheet_data.entries, day) for day in days),
    ]
    return [
        Change(
            character=character,
            created=datetime.combine(after.today, time(), sheets.forum.zone),
            wording=_wording(sheets, before, after),
            milestones=milestones_by_time(sheets, before, after) or None,
        )
        for before, after in pairwise(steps)
        if before.build != after.build
    ]


def _wording(sheets: Sheets, before: SheetData[Any], after: SheetData[Any]) -> dict[str, list[str]]:
    return in_every_language(lambda: differences(sheets, before, after))
