"""The wounds or lost health that a build carries, in a system that has one pool."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from characters.rules.pools import PoolChange
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.records import Count, Label, Record, Whole

MAX_KEPT = 200

AfterFight = Literal["healed", "lasting"]  # the house rule


@dataclass(frozen=True, kw_only=True)
class Kept(Record):
    """A reopened fight's harm that could not be taken back, and so is not dealt twice."""

    fight: Label
    counted: Whole = 0  # the fight's own harm
    changed: Whole = 0  # what it had come to on the sheet


@dataclass(frozen=True, kw_only=True)
class Harm(Record):
    taken: Count = 0
    kept: Annotated[tuple[Kept, ...], Field(max_length=MAX_KEPT)] = ()

    def kept_of(self, fight: str) -> Kept:
        return next((each for each in self.kept if each.fight == fight), Kept(fight=fight))

    def at(self, taken: int, limit: int) -> "Harm":
        return replace(self, taken=min(max(taken, 0), limit))

    def under(self, limit: int, *, was: int) -> "Harm":
        """A new limit neither fells anybody nor brings them round."""
        return self.at(limit if self.taken >= was else min(self.taken, limit - 1), limit)

    def after_fight(self, fight: str, dealt: int, *, limit: int, felled: bool) -> "Harm":
        """The fight's harm is added, so that two fights at once both count."""
        counted = self.kept_of(fight).counted
        if felled and dealt and not counted:
            return self.at(limit, limit)
        # Giving back harm that has since been healed would undo somebody else's blow.
        more = dealt - counted if (dealt - counted) * counted >= 0 else 0
        return self.at(self.taken + more, limit)

    def without(self, change: PoolChange, *, others: int, limit: int) -> "Harm | None":
        """With an outcome taken out, or None if the harm has been set anew since."""
        then = replace(self, taken=change.after.maximum - change.after.left)
        expected = then.at(then.taken - (others - change.others), change.after.maximum)
        if not change.amount:
            return self
        if self.taken not in {
            expected.taken,
            expected.under(limit, was=change.after.maximum).taken,
        }:
            return None
        before = expected.at(expected.taken + change.amount, change.after.maximum)
        return before.under(limit, was=change.after.maximum)

    def keeping(self, fight: str, *, counted: int, changed: int) -> "Harm":
        earlier = self.kept_of(fight)
        kept = Kept(
            fight=fight,
            counted=max(counted, earlier.counted, key=abs),
            changed=earlier.changed + changed,
        )
        older = (each for each in self.kept if each.fight != fight)
        return replace(self, kept=(*older, kept)[-MAX_KEPT:])


def check_harm(harm: int, limit: int) -> None:
    """For a sheet that enters a fight hurt."""
    if harm > limit:
        cause = _("The harm of %(harm)s is above the limit of %(limit)s.")
        raise Refusal(cause % {"harm": harm, "limit": limit})
