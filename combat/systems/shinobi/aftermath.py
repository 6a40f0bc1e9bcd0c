"""What a fight does to a shinobi's sheet, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from characters.rules.pools import PoolChange
from characters.systems.forms import AftermathForm
from characters.systems.values import Dossier, Outcome, Receipt
from combat.systems.shinobi.derived import carried, condition, pools
from combat.systems.shinobi.rules.build import Build, Kept, with_pools
from combat.systems.shinobi.rules.pools import Pool, after_fight, without_change
from forums.limits import MAX_LEVEL
from forums.records import load


class ShinobiAftermath(AftermathForm):
    level_up = forms.BooleanField(label=gettext_lazy("Gains a level"), required=False, initial=True)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        build = self.dossier.build
        if self.outcome.status == "dead" or build.dead or build.level >= MAX_LEVEL:
            del self.fields["level_up"]

    @property
    def partly_counted(self) -> bool:
        return bool(self.dossier.build.kept_of(self.outcome.fight))

    def left(self, dossier: Dossier[Build]) -> Build:
        build, outcome = dossier.build, self.outcome
        kept = build.kept_of(outcome.fight)
        left = {}
        for name, now in pools(dossier).by_name.items():
            maximum = outcome.maximums.get(name, now.maximum)
            left[name] = after_fight(
                now,
                entered=Pool(outcome.entered.get(name, now.left), maximum),
                ended=Pool(outcome.pools.get(name, now.left), maximum),
                counted=kept[name].counted if name in kept else 0,
            )
        slain = outcome.status == "dead" and "death" not in kept
        wounded = replace(with_pools(dossier.build, pools(dossier), left), dead=build.dead or slain)
        level = min(build.level + bool(self.choice("level_up")), MAX_LEVEL)
        return carried(
            dossier.with_build(wounded), dossier.with_build(replace(wounded, level=level))
        )


def pool_changes(
    before: Dossier[Build], after: Dossier[Build], others: Sequence[Receipt]
) -> dict[str, PoolChange]:
    left, sums = pools(after).by_name, _by_fights(before, others)
    return {
        name: PoolChange(before=pool, after=left[name], others=sums[name])
        for name, pool in pools(before).by_name.items()
    }


def _changes_in(receipt: Receipt, dossier: Dossier[Build]) -> dict[str, PoolChange]:
    """A receipt of version 0.1.0 has only the two builds, so today's maximums must do for it."""
    if receipt.pools:
        return receipt.pools
    before, after = (
        pools(dossier.with_build(load(Build, build))).by_name
        for build in (receipt.before, receipt.after)
    )
    return {name: PoolChange(before=before[name], after=after[name]) for name in before}


def _by_fights(dossier: Dossier[Build], receipts: Sequence[Receipt]) -> dict[str, int]:
    """All that these outcomes, and those that could not be taken back, have done to each pool."""
    changes = [_changes_in(receipt, dossier) for receipt in receipts]
    return {
        name: sum(change[name].amount for change in changes)
        + sum(kept.changed for kept in dossier.build.kept if kept.what == name)
        for name in pools(dossier).by_name
    }


def taken_back(
    dossier: Dossier[Build], receipt: Receipt, outcome: Outcome | None, others: Sequence[Receipt]
) -> Build:
    now, before, after = dossier.build, load(Build, receipt.before), load(Build, receipt.after)
    killed = after.dead and not before.dead
    level = min(max(0, now.level - (after.level - before.level)), MAX_LEVEL)
    build = replace(now, level=level, dead=now.dead and not killed)
    lowered, sums = pools(dossier.with_build(build)), _by_fights(dossier, others)
    left = {}
    for name, change in _changes_in(receipt, dossier).items():
        pool, maximum = pools(dossier).by_name[name], lowered.by_name[name].maximum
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
    if killed and outcome and condition(dossier) != "dead":
        build = build.keeping(Kept(fight=outcome.fight, what="death"))
    build = with_pools(build, lowered, left)
    untouched = (now.chakra, now.chakra_fifths, build.chakra) == (after.chakra, 0, before.chakra)
    return replace(build, chakra_fifths=before.chakra_fifths) if untouched else build
