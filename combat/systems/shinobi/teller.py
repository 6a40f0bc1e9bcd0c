from collections.abc import Iterator

from combat.narration.teller import BaseTeller, Beat
from combat.rules.events import Event, MoveUsed, PoolChanged, total_of
from combat.systems.shinobi.rules import records
from combat.systems.shinobi.rules.records import Attacked, Fighter
from combat.systems.shinobi.rules.sheet import SHURIKEN, STATS
from forums.phrases import gettext as _
from forums.phrases import pgettext
from forums.records import Json, dump
from forums.wordings.things import names_a_thing

# By how much the attack roll passes the armour class, or falls short of it.
BARELY, SQUARELY = 10, 40
LAST_BLOWS = {"dead": "kills", "unconscious": "last_blow"}
MANOEUVRES = {"prepare": "prepares", "run": "runs", "wait": "waits", "nothing": "idles"}
SIDE_ACTIONS = {"move": "moves", "talk": "talks", "quick": "in_passing", "other": "in_passing"}


class Teller(BaseTeller[Fighter]):
    mover = ""  # who has just used a technique

    def blow_of(self, event: Event) -> tuple[str, str] | None:
        return (event.attacker, event.target) if isinstance(event, Attacked) else None

    def harms(self, event: Event, fighter: str) -> bool:
        is_hit = isinstance(event, Attacked) and event.target == fighter
        return is_hit or super().harms(event, fighter)

    def move_kind(self) -> str:
        return pgettext("with what: the word before a name in quotes", "technique")

    def tell(self, event: Event) -> None:
        match event:
            case Attacked():
                outcome, harm, weapon = self._outcome(event), self._harm(event), self._weapon(event)
                self.blow(outcome, event.attacker, event.target, harm=harm, weapon=weapon)
            case records.Manoeuvred():
                self._manoeuvre(event)
            case records.SideActed(action=action):
                outcome = SIDE_ACTIONS.get(action.do) or str(action.posture)
                values = {"detail": action.note.rstrip("."), "result": _reach(event.metres)}
                self.add(Beat(outcome, event.fighter, values=values))
            case records.Checked():
                values = {"detail": str(STATS[event.stat])}
                self.add(
                    Beat("passes" if event.passed else "fails", event.throw.fighter, "", values)
                )
            case records.WaitFired():
                self.add(Beat("springs", event.fighter))
            case records.ConditionalFired():
                values = {"detail": event.conditional.text.rstrip(".")}
                self.add(Beat("is_ready", event.fighter, values=values))
            case PoolChanged(pool="chakra", by_gm=False, throw=None) if self._is_cost(event):
                pass  # The sums show it.
            case _:
                super().tell(event)
        self.mover = event.fighter if isinstance(event, MoveUsed) else ""

    def _is_cost(self, event: PoolChanged) -> bool:
        return event.amount < 0 and not self.lingers(event)

    def _manoeuvre(self, event: records.Manoeuvred) -> None:
        manoeuvre = event.manoeuvre
        detail = (manoeuvre.trigger or manoeuvre.note).rstrip(".")
        if event.fighter == self.mover and not (detail or event.metres):
            return  # The technique was all of it.
        values = {"detail": detail, "result": _reach(event.metres)}
        self.add(Beat(MANOEUVRES.get(manoeuvre.do, "acts"), event.fighter, values=values))

    def _outcome(self, attack: Attacked) -> str:
        if attack.unrolled == "cancelled":
            return "in_vain"
        margin = None
        if attack.throw and not self.is_secret(attack.attacker, attack.target):
            margin = attack.throw.total - total_of(attack.armour)
        if not attack.hit:
            return "near_miss" if margin is not None and margin > -BARELY else "miss"
        if attack.damage_throw is None:
            return "harmless"
        if status := self.fall_of(attack.target, list(LAST_BLOWS)):
            return LAST_BLOWS[status]
        if attack.unrolled == "helpless":
            return "helpless"
        if margin is None or BARELY < margin < SQUARELY:
            return "hit"
        return "barely" if margin <= BARELY else "squarely"

    def _harm(self, attack: Attacked) -> str | None:
        if not attack.hit:
            return None
        if attack.damage_throw is None or self.narrator.hides(attack.target):
            return ""
        return self.amount(str(attack.damage), is_loss=True) if attack.damage else _("no damage")

    def _weapon(self, attack: Attacked) -> str:
        """Only the declaration knows it. Bare hands and a weapon with no name go unsaid."""
        declared = self._declared(attack.attacker)
        weapons = {_weapon_of(each) for each in declared if each.get("target") == attack.target}
        return weapons.pop() if len(weapons) == 1 else ""

    def _declared(self, fighter: str) -> Iterator[Json]:
        for turn in self.played.record.get("turns", ()):
            if turn["fighter"] == fighter and (manoeuvre := turn.get("manoeuvre")):
                yield manoeuvre.get("then") or manoeuvre


def _weapon_of(declared: Json) -> str:
    if note := declared.get("note", "").rstrip("."):
        return note if names_a_thing(note) else ""
    thrown = dump(SHURIKEN, brief=True)
    return _("shuriken") if all(declared.get(key) == it for key, it in thrown.items()) else ""


def _reach(metres: int) -> str:
    return _("up to %(metres)s m") % {"metres": metres} if metres else ""
