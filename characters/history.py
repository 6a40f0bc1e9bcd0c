"""Putting a change to a sheet into words."""

from collections.abc import Callable
from datetime import datetime, time
from itertools import pairwise
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Change, Character
from characters.sheets import Sheets
from characters.systems.values import Dossier


def in_every_language(words: Callable[[], list[str]]) -> dict[str, list[str]]:
    wording = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            wording[language] = words()
    return wording


def differences(sheets: Sheets, before: Dossier[Any], after: Dossier[Any]) -> list[str]:
    old, new = _facts(sheets, before), _facts(sheets, after)
    lines = [
        line(label, old.get(label, ""), new.get(label, ""))
        for label in old | new
        if old.get(label, "") != new.get(label, "")
    ]
    for entry in after.entries:
        if entry not in before.entries:
            lines.append(line(str(sheets.kinds[entry.kind].name), "", entry.name))
    for entry in before.entries:
        if entry not in after.entries:
            lines.append(line(str(sheets.kinds[entry.kind].name), entry.name, ""))
    return lines


def line(label: str, old: str, new: str) -> str:
    if not old:
        return f"{label}: {new}"
    if not new:
        return _("%(label)s: no longer “%(old)s”") % {"label": label, "old": old}
    return f"{label}: {old} → {new}"


def _facts(sheets: Sheets, dossier: Dossier[Any]) -> dict[str, str]:
    facts = {_("Condition"): sheets.system.standing(dossier).label}
    # Causes, such as a level or a title, before the numbers that follow from them.
    figures = sorted(sheets.system.figures(dossier), key=lambda figure: figure.group == "derived")
    return facts | {figure.label: figure.text for figure in figures}


def changes_by_time(sheets: Sheets, character: Character, dossier: Dossier[Any]) -> list[Change]:
    """What has lapsed or come due since the sheet was last saved, oldest first and unsaved.

    Nothing runs on a schedule: pages show these as they find them, and the next write stores them.
    """
    stored = sheets.load(character.build)
    days = [day for day in sheets.system.turning_days(stored) if day <= sheets.today]
    steps = [
        Dossier(build=stored, entries=dossier.entries, rules=sheets.rules, today=sheets.today),
        *(sheets.dossier(stored, dossier.entries, day) for day in days),
    ]
    return [
        Change(
            character=character,
            created=datetime.combine(after.today, time(), sheets.forum.zone),
            wording=_wording(sheets, before, after),
        )
        for before, after in pairwise(steps)
        if before.build != after.build
    ]


def _wording(sheets: Sheets, before: Dossier[Any], after: Dossier[Any]) -> dict[str, list[str]]:
    return in_every_language(lambda: differences(sheets, before, after))
