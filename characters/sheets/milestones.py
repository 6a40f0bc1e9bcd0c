"""What a change to a sheet means for its character's story, as amounts that can be added up.

A line of history keeps them beside its words. So a title that was given and taken back, or an age
that was mistyped and put right, comes to nothing in a recap.
"""

from collections import Counter
from typing import Any

from django.utils import translation

from characters.sheets.reading import Sheets
from characters.systems.values import SheetData

DEATH, RISING, MONTHS = "death", "rising", "months"
# These are followed by a title, by a defined system's word, and by the key of a system's counter.
TITLE, OUT, GROWTH = "title:", "out:", "growth:"


def milestones_passed(
    sheets: Sheets, before: SheetData[Any], after: SheetData[Any]
) -> dict[str, int]:
    """Both are taken as they are, without what has come due for them."""
    if before.build == after.build:
        return {}
    with translation.override(sheets.forum.language):
        passed = _reached(sheets, after)
        passed.subtract(_reached(sheets, before))
    if passed[DEATH] == -passed[RISING]:
        del passed[DEATH]  # One who rises has still died.
    return {key: amount for key, amount in passed.items() if amount}


def milestones_by_time(
    sheets: Sheets, before: SheetData[Any], after: SheetData[Any]
) -> dict[str, int]:
    """A prize that lapses has still been won."""
    passed = milestones_passed(sheets, before, after)
    return {key: amount for key, amount in passed.items() if not key.startswith(TITLE)}


def milestones_until_today(
    sheets: Sheets, before: SheetData[Any], revised: SheetData[Any]
) -> dict[str, int]:
    """The change, and what it brings due at once."""
    passed = Counter(milestones_passed(sheets, before, revised))
    after = sheets.sheet_data(revised.build, revised.entries)
    passed.update(milestones_by_time(sheets, revised, after))
    return dict(passed)


def _reached(sheets: Sheets, sheet_data: SheetData[Any]) -> Counter[str]:
    life = sheets.system.life(sheet_data)
    reached = Counter({DEATH: int(life.dead), RISING: int(life.undead), MONTHS: life.months})
    reached.update(TITLE + title for title in life.titles)
    reached.update([OUT + life.out_as] if life.out_as else [])
    for counter in (each for each in sheets.system.counters if not each.pool):
        reached[GROWTH + counter.key] = counter.read(sheet_data.build)
    return reached
