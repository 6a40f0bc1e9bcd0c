from combat.narration.teller import BaseTeller, Beat
from combat.rules.events import Event, StatusChanged, TurnLost
from combat.systems.wolves.rules.records import DieLost, Exchanged, Fighter, RiseRolled, Wounded
from combat.systems.wolves.rules.sheet import DICE
from forums.phrases import ngettext

# By how much the exchange is won.
BARELY, SQUARELY = 1, 5
LAST_BLOWS = {"dead": "kills", "unconscious": "last_blow"}


class Teller(BaseTeller[Fighter]):
    exchange: Exchanged | None = None  # the latest

    def blow_of(self, event: Event) -> tuple[str, str] | None:
        return (event.attacker, event.target) if isinstance(event, Wounded) else None

    def harms(self, event: Event, fighter: str) -> bool:
        is_bitten = isinstance(event, Wounded) and event.target == fighter
        return is_bitten or super().harms(event, fighter)

    def amount(self, amount: str, *, is_loss: bool) -> str:
        """Wounds count upward."""
        sign = super().amount("", is_loss=not is_loss)
        count = int(amount) if amount.isdigit() else 2
        return sign + ngettext("%(count)s wound", "%(count)s wounds", count) % {"count": amount}

    def tell(self, event: Event) -> None:
        match event:
            case TurnLost(declared=True):
                self.add(Beat("defends", event.fighter))
            case Exchanged():
                self._exchange(event)
            case Wounded():
                is_shown = event.wounds and not self.narrator.hides(event.target)
                harm = self.amount(str(event.wounds), is_loss=True) if is_shown else ""
                self.blow(self._outcome(event), event.attacker, event.target, harm=harm)
            case DieLost(returned=False) if not self.narrator.hides(event.fighter):
                values = {"detail": f"{DICE[event.die]} d{event.sides}"}
                self.follow(Beat("loses_die", event.fighter, values=values), event.fighter)
            case RiseRolled():
                beat = Beat("rises" if event.rises else "rests", event.fighter)
                self.follow(beat, event.fighter)
            case _:
                super().tell(event)

    def _exchange(self, exchange: Exchanged) -> None:
        """One that ends in a wound is told by that wound."""
        self.exchange = exchange
        first, second = (throw.fighter for throw in exchange.throws)
        winner, loser = (second, first) if exchange.winner == second else (first, second)
        is_rout = exchange.winner in exchange.horror
        for fighter in exchange.horror:
            if not (is_rout and fighter == winner):
                self.add(Beat("horror", fighter))
        if is_rout:
            self.take(StatusChanged, lambda it: (it.fighter, it.status) == (loser, "fled"))
            self.add(Beat("routs", winner, loser))
        elif not (self.ahead and self._is_of(self.ahead[0], exchange)):
            self.add(Beat("fends_off" if exchange.winner else "even", winner, loser))

    def _is_of(self, event: Event, exchange: Exchanged) -> bool:
        pair = {throw.fighter for throw in exchange.throws}
        is_rolled = isinstance(event, Wounded) and not event.sure_hit
        return is_rolled and set(self.blow_of(event) or ()) == pair

    def _outcome(self, blow: Wounded) -> str:
        if not blow.wounds:
            return "harmless"
        if status := self.fall_of(blow.target, list(LAST_BLOWS)):
            return LAST_BLOWS[status]
        margin = self.margin(*self.exchange.throws) if self.exchange and not blow.sure_hit else None
        if not margin or BARELY < abs(margin) < SQUARELY:
            return "hit"
        return "barely" if abs(margin) <= BARELY else "squarely"
