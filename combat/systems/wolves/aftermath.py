"""What a fight does to a wolf's sheet, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext_lazy

from characters.systems.fields import DayField
from characters.systems.harm import HarmAftermath
from characters.systems.values import Outcome, Receipt, SheetData, untouched_restored
from combat.systems.wolves.rules.build import Build, Kept, as_of
from combat.systems.wolves.wounds import WOUNDS
from forums.records import load


class WolfAftermath(HarmAftermath):
    pool = WOUNDS

    rises_on = DayField(
        label=gettext_lazy("Day of rising"),
        help_text=gettext_lazy("You can also name it later, on the character's page."),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.kept = self.sheet_data.build.kept_of(self.outcome.fight)
        if not self.outcome.fate.get("rises") or self.fate_stayed:
            del self.fields["rises_on"]
        elif self.kept:
            self.initial["rises_on"] = self.kept.rises_on

    @property
    def fate_stayed(self) -> bool:
        return bool(self.kept and self.kept.fate)

    @property
    def partly_counted(self) -> bool:
        return self.fate_stayed or super().partly_counted

    def left(self, sheet_data: SheetData[Build]) -> Build:
        build: Build = sheet_data.build
        if self.fate_stayed:
            return build
        # The dead have no use for wounds, and one who is brought back starts without these.
        slain = self.outcome.status == "dead"
        build = replace(build, dead=True) if slain else super().left(sheet_data)
        if self.outcome.fate.get("rises") and not build.undead:
            return replace(build, rising=True, rises_on=self.choice("rises_on") or build.rises_on)
        return build


def taken_back(
    sheet_data: SheetData[Build],
    receipt: Receipt,
    outcome: Outcome | None,
    others: Sequence[Receipt],
) -> Build:
    build = _without_fate(sheet_data, receipt, outcome, others)
    unhurt: Build = WOUNDS.taken_back(sheet_data.with_build(build), receipt, outcome, others)
    return unhurt


def _without_fate(
    sheet_data: SheetData[Build],
    receipt: Receipt,
    outcome: Outcome | None,
    others: Sequence[Receipt],
) -> Build:
    now = sheet_data.build
    # Both as they would be today, so that a rising which has since come due is taken back too.
    before, after = (
        as_of(load(Build, build), sheet_data.today) for build in (receipt.before, receipt.after)
    )
    if replace(before, harm=after.harm) == after:
        return now
    slain_again = any(other.was_fatal and other.before.get("dead") for other in others)
    if _fate(now) != _fate(after) or (now.dead and slain_again):
        return now.keeping(Kept(fight=outcome.fight, fate=True)) if outcome else now
    build: Build = untouched_restored(now, before=before, after=after)
    if after.undead == before.undead:  # Else the rising closed the old wounds, and they reopen.
        build = replace(build, harm=now.harm)
    if now.rises_on == after.rises_on:
        return build
    # A day that the GM named afterwards goes with the death, and is offered again with it.
    build = replace(build, rising=before.rising, rises_on=before.rises_on)
    return build.keeping(Kept(fight=outcome.fight, rises_on=now.rises_on)) if outcome else build


def _fate(build: Build) -> tuple[bool, bool]:
    return build.dead, build.undead
