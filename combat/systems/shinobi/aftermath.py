"""What a fight does to a shinobi's sheet, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from characters.rules.pools import PoolChange
from characters.systems.forms import AftermathForm
from characters.systems.values import Outcome, Receipt, SheetData
from combat.systems.shinobi.derived import carried, condition, pools
from combat.systems.shinobi.rules.build import Build, Kept, with_pools
from combat.systems.shinobi.rules.pools import Pool, after_fight, without_change
from forums.limits import MAX_LEVEL
from forums.records import load


class ShinobiAftermath(AftermathForm):
    level_up = forms.BooleanField(label=gettext_lazy("Gains a level"), required=False, initial=True)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        build = self.sheet_data.build
        if self.outcome.status == "dead" or build.dead or build.level >= MAX_LEVEL:
            del self.fields["level_up"]

    @property
    def partly_counted(self) -> bool:
        return bool(self.sheet_data.build.kept_of(self.outcome.fight))

    def left(self, sheet_data: SheetData[Build]) -> Build:
        build, outcome = sheet_data.build, self.outcome
        kept = build.kept_of(outcome.fight)
        left = {}
        for name, now in pools(sheet_data).by_name.items():
            maximum = outcome.maximums.get(name, now.maximum)
            left[name] = after_fight(
                now,
                entered=Pool(outcome.entered.get(name, now.left), maximum),
                ended=Pool(outcome.pools.get(name, now.left), maximum),
                counted=kept[name].counted if name in kept else 0,
            )
        slain = outcome.status == "dead" and "death" not in kept
        wounded = replace(
            with_pools(sheet_data.build, pools(sheet_data), left), dead=build.dead or slain
        )
        level = min(build.level + bool(self.choice("level_up")), MAX_LEVEL)
        return carried(
            sheet_data.with_build(wounded), sheet_data.with_build(replace(wounded, level=level))
        )


def pool_changes(
    before: SheetData[Build], after: SheetData[Build], others: Sequence[Receipt]
) -> dict[str, PoolChange]:
    left, sums = pools(after).by_name, _by_fights(before, others)
    return {
        name: PoolChange(before=pool, after=left[name], others=sums[name])
        for name, pool in pools(before).by_name.items()
    }


def _changes_in(receipt: Receipt, sheet_data: SheetData[Build]) -> dict[str, PoolChange]:
    """A receipt of version 0.1.0 has only the two builds, so today's maximums must do for it."""
    if receipt.pools:
        return receipt.pools
    before, after = (
        pools(sheet_data.with_build(load(Build, build))).by_name
        for build in (receipt.before, receipt.after)
    )
    return {name: PoolChange(before=before[name], after=after[name]) for name in before}


def _by_fights(sheet_data: SheetData[Build], receipts: Sequence[Receipt]) -> dict[str, int]:
    """All that these outcomes, and those that could not be taken back, have done to each pool."""
    changes = [_changes_in(receipt, sheet_data) for receipt in receipts]
    return {
        name: sum(change[name].amount for change in changes)
        + sum(kept.changed for kept in sheet_data.build.kept if kept.what == name)
        for name in pools(sheet_data).by_name
    }


def taken_back(
    sheet_data: SheetData[Build],
    receipt: Receipt,
    outcome: Outcome | None,
    others: Sequence[Receipt],
) -> Build:
    now, before, after = sheet_data.build, load(Build, receipt.before), load(Build, receipt.after)
    killed = after.dead and not before.dead
    level = min(max(0, now.level - (after.level - before.level)), MAX_LEVEL)
    build = replace(now, level=level, dead=now.dead and not killed)
    lowered, sums = pools(sheet_data.with_build(build)), _by_fights(sheet_data, others)
    left = {}
    for name, change in _changes_in(receipt, sheet_data).items():
        pool, maximum = pools(sheet_data).by_name[name], lowered.by_name[name].maximum
        restored = without_change(pool, change, others=sums[name], maximum=maximum)
        if restored is None and killed and pool.condition == "dead":  # or it would stay fatal
            restored = Pool(change.before.left, change.before.maximum).under(maximum)
        left[name] = restored or pool.under(maximum)
        counted, changed = outcome.change(name) if outcome else 0, change.amount
        if restored:
            # A lower maximum may have no room for all that is given back.
            stays = min(0, change.amount + restored.left - pool.left)
            counted = changed = stays if restored.is_full and change.amount < 0 else 0
        if outcome and counted:
            kept = Kept(fight=outcome.fight, what=name, counted=counted, changed=changed)
            build = build.keeping(kept)
    if killed and outcome and condition(sheet_data) != "dead":
        build = build.keeping(Kept(fight=outcome.fight, what="death"))
    build = with_pools(build, lowered, left)
    untouched = (now.chakra, now.chakra_fifths, build.chakra) == (after.chakra, 0, before.chakra)
    return replace(build, chakra_fifths=before.chakra_fifths) if untouched else build
