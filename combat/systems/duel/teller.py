from itertools import islice

from combat.narration.teller import BaseTeller, Beat, Passage
from combat.rules.events import Event, StatusChanged
from combat.systems.duel.rules.records import AgilityChecked, Declared, Fighter, Strike

# By how much the agility check is won.
BARELY, SQUARELY = 1, 4


class Teller(BaseTeller[Fighter]):
    def passages(self) -> list[Passage]:
        """All strike at once. Whoever falls is told to fall last, so as not to strike after it."""
        strikes = [each for each in self.ahead if isinstance(each, Strike)]
        in_order = iter(sorted(strikes, key=self._lateness))
        self.ahead = [next(in_order) if isinstance(it, Strike) else it for it in self.ahead]
        return super().passages()

    def _lateness(self, strike: Strike) -> tuple[bool, bool]:
        falls = not self.fighters[strike.target].able
        return falls, falls and strike.damage is not None

    def blow_of(self, event: Event) -> tuple[str, str] | None:
        return (event.attacker, event.target) if isinstance(event, Strike) else None

    def harms(self, event: Event, fighter: str) -> bool:
        is_hit = isinstance(event, Strike) and event.target == fighter and bool(event.damage)
        return is_hit or super().harms(event, fighter)

    def tell(self, event: Event) -> None:
        match event:
            case Declared() if event.action.do == "defend":
                self.add(Beat("defends", event.fighter))
            case Strike():
                traits = self.fighters[event.attacker].sheet.traits
                weapon = next((trait.name for trait in traits if trait.weapon), "")
                outcome, harm = self._outcome(event), self._harm(event)
                pair = event.attacker, event.target
                self.blow(outcome, *pair, harm=harm, weapon=weapon, is_extra=self._is_extra(event))
            case _:
                super().tell(event)

    def _outcome(self, strike: Strike) -> str:
        margin, damage = self._margin(strike), strike.damage
        if not strike.hit:
            return "parried" if margin is not None and margin >= -BARELY else "miss"
        if damage is None:
            return "harmless"
        if not self.fighters[strike.attacker].able and self._has_fallen(strike.attacker):
            return "parting"
        if self.fall_of(strike.target, ["down"]):
            return "last_blow"
        if not self.is_secret(strike.attacker, strike.target) and (
            damage.doubled or damage.blocked
        ):
            return "combo" if damage.doubled else "blocked"
        if margin is None or BARELY < margin < SQUARELY:
            return "hit"
        return "barely" if margin <= BARELY else "squarely"

    def _has_fallen(self, fighter: str) -> bool:
        """Whether the story has said so already."""
        return not any(isinstance(it, StatusChanged) and it.fighter == fighter for it in self.ahead)

    def _is_extra(self, strike: Strike) -> bool:
        """A boss's extra attacks are the last of its strikes, in whatever order they are told."""
        extra = self.played.record.get("extra_attacks", {}).get(strike.attacker, ())
        strikes = (it for it in reversed(self.played.events) if isinstance(it, Strike))
        own = (it for it in strikes if it.attacker == strike.attacker)
        return any(each is strike for each in islice(own, len(extra)))

    def _margin(self, strike: Strike) -> int | None:
        """Of the check that decided the strike, which is the last before it."""
        check = None
        for event in self.played.events:
            if event is strike:
                break
            check = event if isinstance(event, AgilityChecked) else check
        if check is None or strike.unopposed:
            return None
        return self.margin(check.attack, check.dodge)

    def _harm(self, strike: Strike) -> str | None:
        if strike.damage and not self.narrator.hides(strike.target):
            return self.amount(str(strike.damage.total), is_loss=True)
        return "" if strike.hit else None
