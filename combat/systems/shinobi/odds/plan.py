from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from characters.rules.moves import Attack
from combat.odds.dice import SeededDice
from combat.odds.plan import Plan, PlannedStep, target_words, targets
from combat.rules.state import State
from combat.systems.shinobi.rules.orders import (
    ATTACKS,
    Manoeuvre,
    Orders,
    Posture,
    SideAction,
    Turn,
)
from combat.systems.shinobi.rules.records import Fighter
from combat.systems.shinobi.rules.sheet import PUNCH, SHURIKEN, STATS, stat_of
from forums.phrases import gettext as _
from forums.phrases import pgettext


@dataclass(frozen=True, kw_only=True)
class Action:
    attack: Attack | None = None
    all_out: bool = False
    target: str | None = None
    chakra: int = 0
    waits: bool = False  # with the attack, for something that is assumed not to happen
    posture: Posture | None = None
    side_chakra: int = 0

    def turn(self, fighter: Fighter, target: str | None) -> Turn:
        """With no target, all of the turn but its attack."""
        manoeuvre = Manoeuvre(chakra=0 if self.waits else self.chakra)
        if self.attack and target and not self.waits:
            manoeuvre = Manoeuvre(
                do="all_out" if self.all_out else "attack",
                target=target,
                stat=stat_of(self.attack),
                ranged=self.attack.ranged,
                damage=self.attack.damage,
                chakra=self.chakra,
            )
        side = None
        if self.posture or self.side_chakra:
            side = SideAction(
                do="posture" if self.posture else "other",
                posture=self.posture,
                chakra=self.side_chakra,
            )
        return Turn(fighter=fighter.id, manoeuvre=manoeuvre, side_action=side)


class ShinobiPlan(Plan[Fighter, Orders, Action]):
    ATTACKS_DIFFER = True

    def action_in(self, orders: Orders, fighter: Fighter) -> Action:
        turn = next((turn for turn in orders.turns if turn.fighter == fighter.id), None)
        if turn is None:
            return Action()
        waits = turn.manoeuvre.do == "wait"
        deed = (waits and turn.manoeuvre.then) or turn.manoeuvre
        side = turn.side_action or SideAction(do="other")
        action = Action(
            chakra=deed.chakra,
            waits=waits,
            posture=side.posture if side.do == "posture" else None,
            side_chakra=side.chakra,
        )
        if deed.do not in ATTACKS:
            return action
        attack = Attack(stat=deed.stat, ranged=deed.ranged, damage=deed.damage)
        return replace(action, attack=attack, all_out=deed.do == "all_out", target=deed.target)

    def is_attack(self, action: Action) -> bool:
        return action.attack is not None

    def repeated(self, action: Action) -> Action:
        return replace(action, waits=False, posture=None, side_chakra=0)

    def standard(self, fighter: Fighter, latest: Action | None) -> Action:
        return Action(attack=fighter.sheet.usual_attack)

    def extra_cost(self, action: Action) -> int:
        return action.chakra

    def spare(
        self, fighter: Fighter, usual: PlannedStep[Action], known: Sequence[Action]
    ) -> Action:
        action = replace(usual.action, chakra=0)
        is_paid_for = usual.action.chakra or (usual.move and usual.move.attack)
        if action.attack and is_paid_for and action.attack not in {PUNCH, SHURIKEN}:
            return replace(action, attack=known[0].attack if known else fighter.sheet.usual_attack)
        return action

    def turn_order(self) -> Sequence[str]:
        turns = self.declared.latest.turns if self.declared.latest else ()
        return self.declared.rolled_order or [turn.fighter for turn in turns]

    def starts_differently(self, state: State[Fighter]) -> bool:
        aside = (self._bystander(state, fighter) for fighter in state.able)
        return super().starts_differently(state) or any(aside)

    def first_targets(self, state: State[Fighter], fighter: Fighter) -> list[Fighter]:
        action = self.step(fighter, first=True).action
        if action.waits or not action.attack:
            return []
        bystander = self._bystander(state, fighter)
        return [bystander] if bystander else targets(state, fighter, action.target)

    def orders(self, state: State[Fighter], dice: SeededDice, *, first: bool = False) -> Orders:
        turns, acting = [], []
        for fighter in self.in_order(state.able):
            action = self.step(fighter, first=first).action
            others = (
                self.first_targets(state, fighter)
                if first
                else targets(state, fighter, action.target)
            )
            turns.append(action.turn(fighter, dice.pick(others).id if others else None))
            acting += [fighter] * (not action.waits)
        orders = Orders(turns=tuple(turns), moves=self.moves(state, acting, first=first))

        def aims(own: str) -> str | None:
            return next(turn.manoeuvre.target for turn in turns if turn.fighter == own)

        return self.with_further_blows(orders, state, dice, first=first, aims=aims)

    def summary(self, state: State[Fighter]) -> str:
        return f"{super().summary(state)} {self.starts_differently(state)}"

    def line(self, state: State[Fighter], fighter: Fighter) -> str:
        line = super().line(state, fighter)
        if bystander := self._bystander(state, fighter):
            line += " " + _("This round's target is %(name)s.") % {"name": bystander.name}
        return line

    def words(self, state: State[Fighter], fighter: Fighter, step: PlannedStep[Action]) -> str:
        action = step.action
        if action.waits:
            return pgettext("manoeuvre", "wait")
        parts = [_("the technique “%(answer)s”") % {"answer": step.move.name}] if step.move else []
        if action.attack:
            if not (step.move and step.move.attack):
                parts.insert(0, attack_words(action.attack))
            parts += [pgettext("manoeuvre", "all-out attack")] * action.all_out
            parts += target_words(state, fighter, action.target)
        else:
            parts.insert(0, pgettext("plan", "no attack"))
        if action.posture:
            parts.append(pgettext("side action", "change posture"))
        if chakra := step.cost + action.side_chakra:
            parts.append(_("for %(answer)s chakra") % {"answer": chakra})
        return ", ".join(parts)

    def notes(self, state: State[Fighter]) -> Iterator[str]:
        yield _("They take turns in this order and keep their postures.")
        yield from super().notes(state)
        yield from self._left_out(state)

    def is_declared(self, state: State[Fighter]) -> bool:
        return super().is_declared(state) and not any(self._left_out(state))

    def _left_out(self, state: State[Fighter]) -> Iterator[str]:
        latest = self.declared.latest or Orders()
        if latest.roll_order and not self.declared.rolled_order:
            yield _("The order of turns is still to be rolled, and may come out otherwise.")
        prepared = any(turn.conditional or turn.manoeuvre.do == "wait" for turn in latest.turns)
        if prepared or any(fighter.wait for fighter in state.able):
            yield _("Waits and conditional actions are not counted.")

    def _bystander(self, state: State[Fighter], fighter: Fighter) -> Fighter | None:
        """An ally or a fallen enemy, whom nobody attacks unless they have just said so."""
        action = self.habit(fighter).first.action
        target = state.by_id.get(action.target or "")
        if target is None or target.left or not self.declared.is_fresh(fighter.id):
            return None
        return None if target.able and target.side != fighter.side else target


def attack_words(attack: Attack) -> str:
    if attack in {PUNCH, SHURIKEN}:
        return f"{_('punch') if attack == PUNCH else _('shuriken')} ({attack.damage})"
    name = pgettext("plan", "ranged attack") if attack.ranged else pgettext("plan", "attack")
    stat = STATS[own] if (own := stat_of(attack)) else _("a bare d100")
    return f"{name} ({stat}, {attack.damage})"
