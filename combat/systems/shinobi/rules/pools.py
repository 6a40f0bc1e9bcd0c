"""A shinobi's health or chakra between fights, when its maximum moves and when outcomes arrive."""

from dataclasses import dataclass

from characters.rules.pools import PoolChange, PoolLevel
from combat.systems.shinobi.rules.sheet import Condition, pool_condition


@dataclass(frozen=True)
class Pool(PoolLevel):
    @property
    def condition(self) -> Condition:
        return pool_condition(self.left, self.maximum)

    def nearest(self, condition: Condition) -> "Pool":
        """The pool, moved as little as it takes to give that condition."""
        last_awake = -(3 * self.maximum // 4)
        least, most = {
            "fighting": (0, self.maximum),
            "weakened": (last_awake, -1),
            "unconscious": (-self.maximum, last_awake - 1),
            "dead": (self.left, -self.maximum - 1),
        }[condition]
        return Pool(min(max(self.left, least), most), self.maximum)

    def under(self, maximum: int) -> "Pool":
        """The pool under another maximum. It keeps its condition, and its number if it can."""
        return Pool(maximum if self.is_full else self.left, maximum).nearest(self.condition)

    def plus(self, amount: int, *, may_kill: bool) -> "Pool":
        left = min(self.left + amount, self.maximum)
        return Pool(left if may_kill else max(left, -self.maximum), self.maximum)


def after_fight(now: Pool, *, entered: Pool, ended: Pool, counted: int = 0) -> Pool:
    """The pool with a fight's change added, less the part of it that is `counted` already."""
    amount = ended.left - entered.left - counted
    if counted and amount * counted <= 0:
        # Giving back a loss that has since been healed would undo somebody else's blow.
        return now
    untouched = entered.under(now.maximum) == now or now.under(entered.maximum) == entered
    if untouched and not counted:
        return now.plus(amount, may_kill=True).nearest(ended.condition)
    # Two fights that each spared a character do not add up to a death.
    return now.plus(amount, may_kill="dead" in {ended.condition, now.condition})


def without_change(now: Pool, change: PoolChange, *, others: int, maximum: int) -> Pool | None:
    """The pool under `maximum` with a change taken out, or None if it has been set anew since."""
    if not change.amount:
        return now.under(maximum)
    since = others - change.others
    expected = Pool(change.after.left + since, change.after.maximum)
    if now.left not in {expected.left, expected.under(now.maximum).left}:
        return None
    if not since:
        before = Pool(change.before.left, change.before.maximum)
        return Pool(before.left, maximum).nearest(before.condition)
    return Pool(now.left, maximum).plus(-change.amount, may_kill=now.condition == "dead")
