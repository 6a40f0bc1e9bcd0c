"""What a fight does to the pools that carry, and taking that back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from characters.rules.pools import PoolChange, PoolLevel
from characters.systems.forms import AftermathForm
from characters.systems.values import Outcome, Receipt, SheetData
from combat.systems.custom.forms import ruleset_behind
from combat.systems.custom.rules.build import MAX_KEPT, Build, Kept, scene_of
from combat.systems.custom.rules.definition import Pool
from combat.systems.custom.rules.lasting import Lasting
from combat.systems.custom.rules.ruleset import OUT, Ruleset
from forums.errors import Refusal


class CarriedAftermath(AftermathForm):
    @property
    def partly_counted(self) -> bool:
        return any(kept.fight == self.outcome.fight for kept in self.sheet_data.build.kept)

    def left(self, sheet_data: SheetData[Build]) -> Build:
        """The fight's change is added, so that two fights at once both count."""
        if not (lasting := _lasting(sheet_data)):
            return sheet_data.build
        left, changes = {}, _changes(self.outcome)
        for pool in lasting.pools:
            counted = sheet_data.build.kept_of(self.outcome.fight, pool).counted
            amount = changes.get(pool.identity, 0) - counted
            # Giving back a loss that has since been healed would undo somebody else's blow.
            if amount and amount * counted >= 0:
                left[pool.identity] = lasting.level(pool).left + amount
        build = lasting.with_left(left)
        if self.outcome.status == OUT and not self.partly_counted:
            return _still_out(build, lasting, self.outcome, ruleset_behind(sheet_data))
        return build


def _still_out(build: Build, lasting: Lasting, outcome: Outcome, ruleset: Ruleset) -> Build:
    """A maximum that was raised during the fight does not bring round someone who went out."""
    names = {identity: name for name, identity in _identities(outcome).items()}
    raised = {
        pool.identity: (outcome.pools[name], gain)
        for pool in lasting.pools
        if (name := names.get(pool.identity, "")) in outcome.maximums
        and (gain := lasting.level(pool).maximum - outcome.maximums[name]) > 0
    }
    as_left = {key: left for key, (left, _gain) in raised.items()}
    as_far_from_full = {key: left + gain for key, (left, gain) in raised.items()}
    with suppress(Refusal):
        after = Lasting(build, ruleset)
        for each in (build, after.with_left(as_left), after.with_left(as_far_from_full)):
            if not scene_of(each, ruleset).actor.able:
                return each
    return build


def pool_changes(
    before: SheetData[Build], after: SheetData[Build], others: Sequence[Receipt]
) -> dict[str, PoolChange]:
    was, now = _lasting(before), _lasting(after)
    if not (was and now):
        return {}
    return {
        pool.identity: PoolChange(
            before=_level(was, pool),
            after=_level(now, pool),
            others=_by_fights(before.build, pool, others),
        )
        for pool in was.pools
    }


def taken_back(
    sheet_data: SheetData[Build],
    receipt: Receipt,
    outcome: Outcome | None,
    others: Sequence[Receipt],
) -> Build:
    """A pool that has been set anew since stays, and remembers that the fight is counted."""
    if not (lasting := _lasting(sheet_data)):
        return sheet_data.build
    build, left, kept = sheet_data.build, {}, []
    changes = _changes(outcome) if outcome else {}
    for pool in lasting.pools:
        change, now = receipt.pools.get(pool.identity), lasting.level(pool).left
        amount = _amount(change) if change else 0
        if change:
            expected = change.after.left + _by_fights(build, pool, others) - change.others
            if not amount or now == lasting.within_bounds(pool, expected):
                left[pool.identity] = now - amount
                continue
        if outcome and (counted := changes.get(pool.identity)):
            earlier = build.kept_of(outcome.fight, pool)
            counted = max(counted, earlier.counted, key=abs)
            kept.append(replace(earlier, counted=counted, changed=earlier.changed + amount))
    renewed = {(each.fight, each.pool) for each in kept}
    older = [each for each in build.kept if (each.fight, each.pool) not in renewed]
    return replace(lasting.with_left(left), kept=tuple([*older, *kept][-MAX_KEPT:]))


def _lasting(sheet_data: SheetData[Build]) -> Lasting | None:
    """A sheet that cannot be worked out is left alone, so that its fight can still be closed."""
    try:
        return Lasting(sheet_data.build, ruleset_behind(sheet_data))
    except Refusal:
        return None


def _changes(outcome: Outcome) -> dict[str, int]:
    return {identity: outcome.change(name) for name, identity in _identities(outcome).items()}


def _identities(outcome: Outcome) -> dict[str, str]:
    """By pool. For a fight in the coded system that the forum has left, that is the name."""
    identities: dict[str, str] = outcome.fate.get("carried", {name: name for name in outcome.pools})
    return identities


def _level(lasting: Lasting, pool: Pool) -> PoolLevel:
    level = lasting.level(pool)
    return PoolLevel(level.left, max(level.maximum, 1))


def _amount(change: PoolChange) -> int:
    return change.after.left - change.before.left


def _by_fights(build: Build, pool: Pool, receipts: Sequence[Receipt]) -> int:
    """All that these outcomes, and those that could not be taken back, have done to the pool."""
    changes = (each.pools[pool.identity] for each in receipts if pool.identity in each.pools)
    kept: list[Kept] = [each for each in build.kept if each.pool == pool.identity]
    return sum(map(_amount, changes)) + sum(each.changed for each in kept)
