"""A round of wolves: the exchanges, one after another."""

from collections.abc import Iterable

from combat.rules import effects, further_blows
from combat.rules.dice import Hand
from combat.rules.events import Throw, TurnLost, higher, total_of
from combat.rules.further_blows import Blow
from combat.rules.resolver import BaseRoundResolver
from combat.rules.state import PAIR
from combat.systems.wolves.rules import sums
from combat.systems.wolves.rules.records import (
    DieLost,
    Exchange,
    Exchanged,
    Fighter,
    Orders,
    RiseRolled,
    Setup,
    Wounded,
)
from combat.systems.wolves.rules.sheet import DICE, DieName
from forums.errors import Refusal, refusals_at
from forums.phrases import gettext as _


def exchanges_of(orders: Orders, fighters: Iterable[Fighter]) -> tuple[Exchange, ...]:
    if orders.exchanges is not None:
        return orders.exchanges
    able = [fighter.id for fighter in fighters if fighter.able]
    if len(able) > PAIR:
        raise Refusal("exchanges: " + _("With more than two fighters, say who fights whom."))
    return (Exchange(between=(able[0], able[-1])),)


def further_blows_of(orders: Orders, fighters: Iterable[Fighter], round_number: int) -> list[Blow]:
    """Each is one more exchange after the usual ones, in which the target only defends."""
    blows: list[Blow] = []
    for fighter in fighters if orders.moves or orders.extra_attacks else ():
        own = fighter.id
        if own not in orders.defending and not fighter.in_force("lost_turn", round_number):
            blows += further_blows.swept(own, orders.moves.get(own), None)
            blows += further_blows.extra(orders, own)
    return blows


def wanted_dice(fighter: Fighter, exchange: Exchange) -> list[tuple[str, str, int]]:
    dice: list[tuple[str, int]] = [*fighter.dice.items()]
    if fighter.id in exchange.horror:
        dice.append(("horror", sums.HORROR_DIE))
    return [(fighter.id, purpose, sides) for purpose, sides in dice]


class RoundResolver(BaseRoundResolver[Setup, Fighter, Orders]):
    exchanges: tuple[Exchange, ...]
    passive: set[str]  # those who only defend, by choice or because they have lost their turn
    began_at: int | None = None  # how many events the newcomers and rulings took

    def check(self) -> None:
        self.exchanges = exchanges_of(self.orders, self.fighters.values())
        for position, exchange in enumerate(self.exchanges):
            with refusals_at(f"exchanges[{position}]"):
                self.require_enemies(*exchange.between)
                self._check_horror(exchange)
        for fighter in self.orders.defending:
            with refusals_at("defending"):
                self._check_defence(fighter)
        for fighter, dice in self.orders.drop.items():
            with refusals_at(f"drop.{fighter}"):
                name = self[fighter].name
                if len(set(dice)) < len(dice):
                    raise Refusal(_("%(name)s cannot give up one die twice.") % {"name": name})

    def play(self) -> None:
        self.began_at = len(self.events)
        effects.use_moves_together(self)
        able = [fighter.id for fighter in self.fighters.values() if fighter.able]
        self.passive = {fighter for fighter in able if self._only_defends(fighter)}
        for position, exchange in enumerate(self.exchanges):
            if all(self[fighter].able for fighter in exchange.between):
                with refusals_at(f"exchanges[{position}]"):
                    self._check_horror(exchange)
                self._exchange(exchange)
        for blow in further_blows_of(self.orders, self.fighters.values(), self.round):
            if self[blow.attacker].able and self[blow.target].able:
                self._strike(blow)

    def change_pool(self, fighter: str, pool: str, amount: int, *, by: str | None = None) -> None:
        before = self[fighter]
        wounds = min(max(before.wounds - amount, 0), before.wound_limit)
        if wounds < before.wound_limit:
            self.update(fighter, wounds=wounds, beaten=None, rises=None)
            for _mark in range(sums.dice_owed(wounds, before.sheet.marks, len(before.lost_dice))):
                self._lose_die(fighter)
        elif not before.beaten:
            beaten = "dead" if self.setup.lethal and not self.spares(fighter) else "unconscious"
            self.update(fighter, wounds=wounds, beaten=beaten)
            if by and self[by].sheet.undead and not before.sheet.undead:
                self._roll_to_rise(fighter)

    def adjust_pool(self, fighter: str, pool: str, amount: int) -> None:
        before = self[fighter]
        self.change_pool(fighter, pool, amount)
        wounds, lost = self[fighter].wounds, self[fighter].lost_dice
        kept = len(lost) - sums.dice_returned(before.wounds, wounds, before.sheet.marks, len(lost))
        for die in lost[kept:]:
            sides = before.sheet.dice[die]
            self.tell(DieLost(fighter=fighter, die=die, sides=sides, returned=True))
        self.update(fighter, lost_dice=lost[:kept])

    def _check_defence(self, fighter: str) -> None:
        name = {"name": self[fighter].name}
        if fighter in self.orders.moves or any(fighter in each.horror for each in self.exchanges):
            raise Refusal(_("%(name)s only defends, and so uses no move or horror die.") % name)

    def _only_defends(self, fighter: str) -> bool:
        if effects.loses_turn(self, fighter):
            return True
        if fighter in self.orders.defending:
            self.tell(TurnLost(fighter=fighter, name="", declared=True))
        return fighter in self.orders.defending

    def _check_horror(self, exchange: Exchange) -> None:
        for fighter in exchange.horror:
            name = {"name": self[fighter].name}
            if fighter not in exchange.between:
                raise Refusal(_("%(name)s is not in this exchange.") % name)
            if not self[fighter].sheet.undead:
                raise Refusal(_("%(name)s is not undead, and has no horror die.") % name)
            if self[fighter].horror_spent:
                raise Refusal(_("%(name)s has already spent the horror die.") % name)

    def _exchange(self, exchange: Exchange) -> None:
        first, second = exchange.between
        active = [fighter for fighter in exchange.between if fighter not in self.passive]
        sure = [fighter for fighter in active if self.hits_surely(fighter)]
        if len(sure) == 1:
            self._wound(sure[0], second if sure[0] == first else first, sure_hit=True)
        elif active:
            horror = tuple(fighter for fighter in active if fighter in exchange.horror)
            self._roll_exchange(Exchange(between=exchange.between, horror=horror))

    def _strike(self, blow: Blow) -> None:
        attacker, target, is_extra = blow
        if is_extra:
            self.moves_in_use.pop(attacker, None)
        if self.hits_surely(attacker):
            self._wound(attacker, target, sure_hit=True)
            return
        ours, theirs = self._throws(Exchange(between=(attacker, target)))
        winner = higher(ours, theirs)
        self.tell(Exchanged(throws=(ours, theirs), winner=winner, parried=winner == target))
        _own, fate = sums.fates(ours.total - theirs.total, (False, False), self.setup.rules)
        if fate == "wounded":
            self._wound(attacker, target)

    def _throws(self, exchange: Exchange) -> tuple[Throw, Throw]:
        first, second = exchange.between
        casts = self.tray.read(self._hand(first, exchange), self._hand(second, exchange))
        return (
            Throw.of(first, casts[0], self.bonuses(first, "exchange")),
            Throw.of(second, casts[1], self.bonuses(second, "exchange")),
        )

    def _roll_exchange(self, exchange: Exchange) -> None:
        first, second = exchange.between
        ours, theirs = self._throws(exchange)
        winner = higher(ours, theirs)
        parried = winner in self.orders.defending
        self.tell(
            Exchanged(throws=(ours, theirs), horror=exchange.horror, winner=winner, parried=parried)
        )
        for fighter in exchange.horror:
            self.update(fighter, horror_spent=True)
        horror = first in exchange.horror, second in exchange.horror
        fates = sums.fates(ours.total - theirs.total, horror, self.setup.rules)
        for target, attacker, fate in zip((first, second), (second, first), fates, strict=True):
            if fate == "routed":
                self.update(target, left="fled")
            elif fate == "wounded" and attacker not in self.passive:
                self._wound(attacker, target)

    def _hand(self, fighter: str, exchange: Exchange) -> Hand:
        [enemy] = set(exchange.between) - {fighter}
        return tuple(self.tray.deal(*die, enemy) for die in wanted_dice(self[fighter], exchange))

    def _wound(self, attacker: str, target: str, *, sure_hit: bool = False) -> None:
        wounds = max(1 + total_of(self.bonuses(attacker, "damage")), 0)
        if self.is_harmless(attacker):
            wounds = 0
        if self.setup.tells_real_changes:
            wounds = min(wounds, self[target].wound_limit - self[target].wounds)
        self.tell(Wounded(attacker=attacker, target=target, wounds=wounds, sure_hit=sure_hit))
        self.change_pool(target, "wounds", -wounds, by=attacker)
        effects.land_hit(self, attacker, target)

    def _lose_die(self, fighter: str) -> None:
        before = self[fighter]
        die = self._chosen_die(before) or sums.smallest(before.dice)
        self.tell(DieLost(fighter=fighter, die=die, sides=before.dice[die]))
        self.update(fighter, lost_dice=(*before.lost_dice, die))

    def _chosen_die(self, fighter: Fighter) -> DieName | None:
        choices = self.orders.drop.get(fighter.id, ())
        since = self.began_at if self.setup.rulings_take_smallest_die else 0
        if since is None:
            return None
        given_up = sum(
            isinstance(event, DieLost) and event.fighter == fighter.id and not event.returned
            for event in self.events[since:]
        )
        if given_up >= len(choices):
            return None
        if choices[given_up] not in fighter.dice:
            names = {"name": fighter.name, "die": DICE[choices[given_up]]}
            cause = _("%(name)s has already lost the die “%(die)s”.") % names
            raise Refusal(f"drop.{fighter.id}: {cause}")
        return choices[given_up]

    def _roll_to_rise(self, fighter: str) -> None:
        if self[fighter].beaten == "dead" or self.setup.rules.rise_on == "defeat":
            [cast] = self.tray.read(self.die(fighter, "rise", sums.RISE_DIE))
            rises = sums.rises(cast.total)
            self.tell(RiseRolled(fighter=fighter, face=cast.total, rises=rises))
            self.update(fighter, rises=rises)
