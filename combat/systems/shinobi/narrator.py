from collections.abc import Mapping, Sequence
from typing import ClassVar

from combat.narration import phrases
from combat.narration.narrator import BaseNarrator, sentences
from combat.rules.events import Event
from combat.systems.shinobi.rules import records
from combat.systems.shinobi.rules.orders import Setup
from combat.systems.shinobi.rules.records import Fighter
from combat.systems.shinobi.rules.sheet import STATS
from combat.systems.shinobi.words import MANOEUVRES, POSTURES, SIDE_ACTIONS
from forums.markup.tree import Filling, Inlines, Words, fill, joined
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _


class Narrator(BaseNarrator[Fighter]):
    CAUSES: ClassVar[Mapping[str, Phrase]] = {
        **{str(stat): name for stat, name in STATS.items()},
        "level": gettext_lazy("level"),
        "weakened": gettext_lazy("weakness"),
        "posture": gettext_lazy("posture"),
        "low_cover": gettext_lazy("a low target"),
        "all_out": MANOEUVRES["all_out"],
    }

    def prompt(self) -> str:
        return _("Declare a manoeuvre and a side action.")

    def terms(self, setup: object) -> Inlines:
        spares = isinstance(setup, Setup) and not setup.lethal
        return fill(_("The fight is not to the death.")) if spares else ()

    def sheet(self, fighter: Fighter) -> Sequence[Filling]:
        sheet = fighter.sheet
        return [
            fill(_("level %(level)s"), level=sheet.level),
            *(Words(f"{name} {sheet.modifier(stat):+}") for stat, name in STATS.items()),
        ]

    def marks(self, fighter: Fighter) -> Sequence[Filling]:
        marks = [fill(_("AC %(number)s"), number=fighter.armour_class)]
        if fighter.posture != "standing":
            marks.append(fill(str(POSTURES[fighter.posture])))
        if fighter.wait:
            marks.append(
                fill(_("waits: %(trigger)s"), trigger=fighter.wait.manoeuvre.trigger or "…")
            )
        return marks

    def headline(self, event: Event) -> Inlines:
        match event:
            case records.Attacked(unrolled="cancelled"):
                return self.say(_("%(name)s attacks in vain."), event.attacker)
            case records.Attacked(hit=False):
                return self.say(_("%(name)s misses."), event.attacker)
            case records.Attacked():
                hit = self.say(_("%(name)s hits."), event.attacker)
                if not event.damage:
                    return hit
                amount = None if self.hides(event.target) else event.damage
                return sentences(hit, phrases.takes_damage(self.name(event.target), amount))
            case records.Manoeuvred():
                return self._manoeuvre(event)
            case records.Checked(passed=True):
                return self.say(_("%(name)s passes the check."), event.throw.fighter)
            case records.Checked():
                return self.say(_("%(name)s fails the check."), event.throw.fighter)
            case records.WaitFired():
                return self.say(_("%(name)s has been waiting for this."), event.fighter)
            case records.ConditionalFired():
                text = event.conditional.text.rstrip(".")
                return self.say(
                    _("%(name)s is ready for this: “%(text)s”."), event.fighter, text=text
                )
        return super().headline(event)

    def aside(self, event: Event) -> Inlines:
        if not isinstance(event, records.SideActed):
            return super().aside(event)
        action = event.action
        if action.do == "move":
            return self.say(
                _("%(name)s moves up to %(metres)s m."), event.fighter, metres=event.metres
            )
        if action.posture:
            posture = Words(str(POSTURES[action.posture]))
            return self.say(
                _("%(name)s changes posture: %(posture)s."), event.fighter, posture=posture
            )
        what = action.note.rstrip(".") or Words(str(SIDE_ACTIONS[action.do]))
        return self.say("%(name)s: %(what)s.", event.fighter, what=what)

    def sums(self, event: Event) -> Inlines:
        match event:
            case records.OrderRolled():
                return sentences(Words(_("Order of turns.")), *map(self.throw, event.throws))
            case records.Checked():
                title = fill(_("Check: %(stat)s."), stat=Words(str(STATS[event.stat])))
                against = fill(_("It takes more than %(number)s."), number=event.against)
                opposing = self.throw(event.opposing) if event.opposing else against
                return sentences(title, self.throw(event.throw), opposing)
            case records.Attacked() if event.unrolled != "cancelled":
                kind = _("All-out attack.") if event.all_out else _("Attack.")
                return sentences(Words(kind), self._aim(event), self._damage(event))
        return super().sums(event)

    def _manoeuvre(self, event: records.Manoeuvred) -> Inlines:
        manoeuvre = event.manoeuvre
        templates = {
            "prepare": _("%(name)s prepares"),
            "run": _("%(name)s runs up to %(metres)s m"),
            "wait": _("%(name)s waits"),
            "nothing": _("%(name)s does nothing"),
        }
        template = templates.get(manoeuvre.do, _("%(name)s acts"))
        detail = (manoeuvre.trigger or manoeuvre.note).rstrip(".")
        quoted = fill(_("“%(answer)s”"), answer=detail) if detail else ()
        told = joined(": ", [self.say(template, event.fighter, metres=event.metres), quoted])
        return (*told, Words("."))

    def _aim(self, attack: records.Attacked) -> Inlines:
        if attack.unrolled == "helpless":
            return self.say(_("%(name)s is unconscious, so no roll is needed."), attack.target)
        if attack.throw is None:
            return self.say(_("%(name)s cannot miss."), attack.attacker)
        armour = fill(_("hidden")) if self.hides(attack.target) else self.addition(attack.armour)
        return sentences(
            self.throw(attack.throw),
            self.say(_("%(name)s: AC %(sum)s."), attack.target, sum=armour),
            Words(_("A hit.") if attack.hit else _("A miss.")),
        )

    def _damage(self, attack: records.Attacked) -> Inlines:
        if attack.damage_throw is None:
            return ()
        return fill(_("Damage: %(sum)s."), sum=self.arithmetic(attack.damage_throw))
