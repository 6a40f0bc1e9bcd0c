"""Where a formula is worked out: between whom, in which round, and after which rolls."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.definition import Action, Do
from combat.systems.custom.rules.limits import MAX_ROUND_DICE, MAX_ROUND_STEPS, MAX_ROUND_WORK
from combat.systems.custom.rules.syntax import Number, Whose
from forums.errors import Refusal
from forums.phrases import gettext as _


class Result(NamedTuple):
    """Of a roll."""

    total: Number
    natural: int
    shows: frozenset[str] = frozenset()  # the fighters whose numbers went into it


@dataclass(slots=True)
class Work:
    """What one round has cost so far."""

    operations: int = 0
    steps: int = 0
    dice: int = 0

    def count_operation(self) -> None:
        self.operations += 1
        if self.operations > MAX_ROUND_WORK:
            cause = _("One round can take at most %(limit)s operations to work out.")
            raise Refusal(cause % {"limit": MAX_ROUND_WORK})

    def count_step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > MAX_ROUND_STEPS:
            raise Refusal(_("One round has at most %(limit)s steps.") % {"limit": MAX_ROUND_STEPS})

    def count_dice(self, count: int) -> None:
        self.dice += count
        if self.dice > MAX_ROUND_DICE:
            raise Refusal(_("One round has at most %(limit)s dice.") % {"limit": MAX_ROUND_DICE})


@dataclass(slots=True)
class Scene:
    actor: Body
    target: Body
    round: int
    work: Work = field(default_factory=Work)
    mutual: bool = False
    # By the roll's key and its roller. It is replaced, never changed, so a row can share it.
    rolls: Mapping[tuple[str, Body], Result] = field(default_factory=dict)

    def copy(self) -> "Scene":
        return Scene(self.actor, self.target, self.round, self.work, self.mutual, self.rolls)

    def for_do(self, step: Do, action: Action) -> "Scene":
        actor, target = (self.target, self.actor) if step.swap else (self.actor, self.target)
        target = actor if action.target == "self" else target
        return Scene(actor, target, self.round, self.work, self.mutual)

    def facing(self, body: Body) -> str:
        """The other one of the two, or nobody's id if the actor is alone."""
        other = self.target if body is self.actor else self.actor
        return "" if other is body else other.id

    def body(self, whose: Whose, own: Body) -> Body:
        if whose == "own":
            return own
        is_actor = own is not self.actor if whose == "other" else whose == "actor"
        return self.actor if is_actor else self.target
