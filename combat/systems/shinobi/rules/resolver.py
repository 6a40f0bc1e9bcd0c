"""A round of shinobi: one turn each, every turn taking effect at once."""

from collections.abc import Iterable

from combat.rules import effects, further_blows
from combat.rules.further_blows import Blow
from combat.rules.orders import MoveUse
from combat.rules.resolver import BaseRoundResolver
from combat.systems.shinobi.rules import rolls
from combat.systems.shinobi.rules.orders import (
    ATTACKS,
    Manoeuvre,
    Orders,
    Setup,
    SideAction,
    Turn,
    extra_attack,
)
from combat.systems.shinobi.rules.records import (
    Attacked,
    ConditionalFired,
    Fighter,
    Manoeuvred,
    SideActed,
    Wait,
    WaitFired,
)
from forums.errors import Refusal, refusals_at
from forums.phrases import gettext as _


class RoundResolver(BaseRoundResolver[Setup, Fighter, Orders]):
    turns: dict[str, Turn]

    def check(self) -> None:
        self.turns = {}
        for position, turn in enumerate(self.orders.turns):
            with refusals_at(f"turns[{position}]"):
                self._check_turn(turn)
            self.turns[turn.fighter] = turn

    def play(self) -> None:
        turns = list(self.orders.turns)
        for turn in rolls.rolled_order(self, turns) if self.orders.roll_order else turns:
            if self._can_act(turn.fighter):
                self._take_turn(turn)

    def change_pool(self, fighter: str, pool: str, amount: int, *, by: str | None = None) -> None:
        left, maximum = self[fighter].pools[pool]
        if left + amount < -maximum <= left and (not self.setup.lethal or self.spares(fighter)):
            amount = -maximum - left
        if pool == "health":
            self.update(fighter, health=min(left + amount, maximum))
        else:
            self.update(fighter, chakra=min(left + amount, maximum))

    def _check_turn(self, turn: Turn) -> None:
        name = {"name": self[turn.fighter].name}
        if turn.fighter in self.turns:
            raise Refusal(_("%(name)s has only one turn in a round.") % name)
        acts = filter(None, (turn.manoeuvre, turn.manoeuvre.then))
        opponent = turn.check.opponent if turn.check else None
        others = [*(act.target for act in acts), opponent, *turn.fires_waits]
        for other in filter(None, (*others, *turn.fires_conditionals)):
            if self[other].id == turn.fighter:
                raise Refusal(_("%(name)s cannot be their own target.") % name)
            if self[other].left:
                self.require_able(other)

    def _can_act(self, fighter: str) -> bool:
        return self[fighter].able and not self.is_over

    def _take_turn(self, turn: Turn) -> None:
        fighter = turn.fighter
        self.update(fighter, exposed=0, wait=None)
        if effects.loses_turn(self, fighter):
            return
        if turn.side_action:
            self._side_act(fighter, turn.side_action)
        for waiter in turn.fires_waits:
            self._fire_wait(waiter)
        if turn.check and self._can_act(fighter):
            rolls.characteristic_roll(self, fighter, turn.check)
        if self._can_act(fighter):
            cancels = [self._fire_conditional(other) for other in turn.fires_conditionals]
            move = self.orders.moves.get(fighter)
            self._manoeuvre(fighter, turn.manoeuvre, move, cancelled=any(cancels))
        if blows := further_blows.extra(self.orders, fighter):
            self.moves_in_use.pop(fighter, None)
            sheet, move = self[fighter].sheet, self.orders.moves.get(fighter)
            self._strike_further(blows, extra_attack(sheet, turn.manoeuvre, move))

    def _strike_further(self, blows: Iterable[Blow], manoeuvre: Manoeuvre) -> None:
        for attacker, target, _is_extra in blows:
            if self._can_act(attacker) and self[target].able:
                rolls.attack(self, attacker, target, manoeuvre)

    def _side_act(self, fighter: str, action: SideAction) -> None:
        if action.do == "posture":
            self.update(fighter, posture=action.posture)
        metres = self[fighter].reach("move") if action.do == "move" else 0
        self.tell(SideActed(fighter=fighter, action=action, metres=metres))
        effects.pay(self, fighter, action.chakra, reason=action.note)

    def _manoeuvre(
        self, fighter: str, manoeuvre: Manoeuvre, use: MoveUse | None, *, cancelled: bool = False
    ) -> None:
        target = manoeuvre.target if manoeuvre.do in ATTACKS else None
        others = further_blows.swept(fighter, use, target) if target else []
        is_gone = bool(target and (self[target].status == "dead" or self[target].left))
        if is_gone and not any(self[blow.target].able for blow in others):
            return
        if manoeuvre.do == "wait":
            self.update(fighter, wait=Wait(manoeuvre=manoeuvre, move=use))
            use = None
        self.moves_in_use.pop(fighter, None)
        move = effects.use_move(self, fighter, use) if use else None
        if target is None:
            metres = self[fighter].reach("run") if manoeuvre.do == "run" else 0
            self.tell(Manoeuvred(fighter=fighter, manoeuvre=manoeuvre, metres=metres))
        elif cancelled:
            self.tell(Attacked(attacker=fighter, target=target, hit=False, unrolled="cancelled"))
        elif not is_gone and self[target].status != "dead":  # the technique itself may have killed
            rolls.attack(self, fighter, target, manoeuvre)
        self._strike_further(others, manoeuvre)
        cost = manoeuvre.chakra + (move.cost if move else 0)
        effects.pay(self, fighter, cost, reason=move.name if move else manoeuvre.note)

    def _fire_wait(self, fighter: str) -> None:
        if not self._can_act(fighter):
            return
        wait = self[fighter].wait
        if wait is None:
            raise Refusal(
                _("%(name)s is not waiting for anything at that moment.")
                % {"name": self[fighter].name}
            )
        self.update(fighter, wait=None)
        self.tell(WaitFired(fighter=fighter, trigger=wait.manoeuvre.trigger))
        if wait.manoeuvre.then_side_action:
            self._side_act(fighter, wait.manoeuvre.then_side_action)
        if wait.manoeuvre.then and self._can_act(fighter):
            self._manoeuvre(fighter, wait.manoeuvre.then, wait.move)

    def _fire_conditional(self, fighter: str) -> bool:
        """Whether it cancels the attack that set it off."""
        conditional = self.turns[fighter].conditional if fighter in self.turns else None
        if conditional is None:
            raise Refusal(
                _("%(name)s has declared no conditional action.") % {"name": self[fighter].name}
            )
        if not self[fighter].able:
            return False
        self.tell(ConditionalFired(fighter=fighter, conditional=conditional))
        effects.pay(self, fighter, conditional.chakra, reason="")
        return conditional.cancels_attack
