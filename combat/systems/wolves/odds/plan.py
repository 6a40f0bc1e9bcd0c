from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from combat.odds.dice import SeededDice
from combat.odds.plan import Plan, PlannedStep, move_words
from combat.rules.state import PAIR, State
from combat.systems.wolves.rules.records import Exchange, Fighter, Orders
from combat.systems.wolves.rules.sheet import DICE, DieName
from forums.phrases import gettext as _
from forums.phrases import pgettext


@dataclass(frozen=True, kw_only=True)
class Action:
    fights: bool = True
    defends: bool = False  # for one round only, like a skipped turn
    begins: tuple[str, ...] = ()  # the enemies in the exchanges that this fighter begins
    answers: tuple[str, ...] = ()  # and in the others
    drop: tuple[DieName, ...] = ()
    # The enemy at whom the horror die is thrown. Blank keeps it, and None leaves the choice open.
    horror: str | None = None


class WolvesPlan(Plan[Fighter, Orders, Action]):
    def action_in(self, orders: Orders, fighter: Fighter) -> Action:
        exchanges, own = orders.exchanges or (), fighter.id
        begins = tuple(each.between[1] for each in exchanges if each.between[0] == own)
        answers = tuple(each.between[0] for each in exchanges if each.between[1] == own)
        frightened = (
            other for each in exchanges if own in each.horror for other in {*each.between} - {own}
        )
        return Action(
            fights=orders.exchanges is None or bool(begins or answers) or own in orders.defending,
            defends=own in orders.defending,
            begins=begins,
            answers=answers,
            drop=orders.drop.get(own, ()),
            horror=next(frightened, "") if fighter.sheet.undead else None,
        )

    def is_attack(self, action: Action) -> bool:
        return action.fights

    def repeated(self, action: Action) -> Action:
        return replace(action, horror=None, defends=False)

    def standard(self, fighter: Fighter, latest: Action | None) -> Action:
        return Action(drop=latest.drop if latest else ())

    def turn_order(self) -> Sequence[str]:
        exchanges = self.declared.latest and self.declared.latest.exchanges
        return [*dict.fromkeys(exchange.between[0] for exchange in exchanges or ())]

    def starts_differently(self, state: State[Fighter]) -> bool:
        """To keep a horror die that is spent already is no choice."""
        return any(
            step != self.step(one)
            and (
                one.has_horror
                or step.action.defends
                or replace(step, action=self.repeated(step.action)) != self.step(one)
            )
            for one in state.able
            for step in [self.step(one, first=True)]
        )

    def drop(self, fighter: Fighter, *, first: bool = False) -> tuple[DieName, ...]:
        chosen = self.step(fighter, first=first).action.drop
        return tuple(die for die in chosen if die not in fighter.lost_dice) if chosen else ()

    def orders(self, state: State[Fighter], dice: SeededDice, *, first: bool = False) -> Orders:
        actions = {fighter.id: self.step(fighter, first=first).action for fighter in state.able}
        unspent = {fighter.id for fighter in state.able if fighter.has_horror}
        exchanges = []
        for pair in self._pairs(state, actions, dice, first=first):
            horror = tuple(
                one
                for one, other in (pair, pair[::-1])
                if one in unspent and actions[one].horror in {None, other}
            )
            unspent.difference_update(horror)
            exchanges.append(Exchange(between=pair, horror=horror))
        orders = Orders(
            exchanges=tuple(exchanges),
            drop={one.id: drop for one in state.able if (drop := self.drop(one, first=first))},
            moves=self.moves(state, state.able, first=first),
            defending=tuple(fighter for fighter, action in actions.items() if action.defends),
        )

        def aims(own: str) -> str | None:
            pairs = [each.between for each in exchanges]
            met = (other for one, other in (*pairs, *(it[::-1] for it in pairs)) if one == own)
            return next(met, None)

        return self.with_further_blows(orders, state, dice, first=first, aims=aims)

    def may_meet(self, state: State[Fighter], first: Fighter, second: Fighter) -> bool:
        """In the coming round."""
        ours, theirs = (self.step(one, first=True).action for one in (first, second))
        return any(
            other.id in _opponents(state, action)
            or (action.fights and not action.defends and not _opponents(state, action))
            for action, other in ((ours, second), (theirs, first))
        )

    def words(self, state: State[Fighter], fighter: Fighter, step: PlannedStep[Action]) -> str:
        action, parts = step.action, [pgettext("plan", "an exchange")]
        if action.defends:
            parts = [pgettext("plan", "only defends")]
        elif len(state.able) > PAIR and not action.fights:
            parts = [pgettext("plan", "no action")]
        elif len(state.able) > PAIR:
            parts.append(_opponent_words(state, action))
        if fighter.has_horror and action.horror is not None:
            horror = _("with the horror die") if action.horror else _("without the horror die")
            if action.horror in state.by_id and len(_opponents(state, action)) > 1:
                horror += f" (→ {state.by_id[action.horror].name})"
            parts.append(horror)
        if drop := [str(DICE[die]) for die in action.drop if die in fighter.dice]:
            parts.append(_("first to be lost: %(dice)s") % {"dice": ", ".join(drop)})
        return ", ".join([*parts, *move_words(step)])

    def notes(self, state: State[Fighter]) -> Iterator[str]:
        yield from super().notes(state)
        if any(len(one.lost_dice) < len(one.sheet.marks) for one in state.able):
            yield _("Where no die is named, the smallest is lost.")
        owners = sum(fighter.has_horror for fighter in state.able)
        if owners == 1 and len(state.able) == PAIR:
            yield _("An unspent horror die is used at its best moment.")
        elif owners:
            yield _("An unspent horror die is used at the first chance.")

    def _pairs(
        self, state: State[Fighter], actions: dict[str, Action], dice: SeededDice, *, first: bool
    ) -> list[tuple[str, str]]:
        if len(state.able) == PAIR:
            one, other = actions
            is_skipped = first and not any(action.fights for action in actions.values())
            return [] if is_skipped else [(one, other)]
        pairs = [
            (fighter.id, other)
            for fighter in self.in_order(state.able)
            for other in actions[fighter.id].begins
            if other in actions
        ]
        busy = {fighter for pair in pairs for fighter in pair}
        busy |= {fighter for fighter, action in actions.items() if action.defends}
        unpaired = {one.id: one for one in state.able if actions[one.id].fights}
        unpaired = {key: one for key, one in unpaired.items() if key not in busy}
        while unpaired:
            fighter = unpaired.pop(dice.pick([*unpaired]))
            enemies = state.enemies_of(fighter)
            enemy = dice.pick([enemy for enemy in enemies if enemy.id in unpaired] or enemies)
            unpaired.pop(enemy.id, None)
            pairs.append((fighter.id, enemy.id))
        return pairs


def _opponent_words(state: State[Fighter], action: Action) -> str:
    names = [state.by_id[other].name for other in _opponents(state, action)]
    if not names:
        return _("any opponent")
    line = _("opponents: %(name)s") if len(names) > 1 else _("opponent: %(name)s")
    return line % {"name": " + ".join(names)}


def _opponents(state: State[Fighter], action: Action) -> list[str]:
    named = dict.fromkeys((*action.begins, *action.answers))
    return [other for other in named if other in state.by_id and state.by_id[other].able]
