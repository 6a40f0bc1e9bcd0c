from collections.abc import Sequence

from combat.narration import phrases
from combat.narration.narrator import BaseNarrator, sentences
from combat.rules.events import Event, TurnLost
from combat.systems.wolves.rules import records
from combat.systems.wolves.rules.records import Fighter, Setup
from combat.systems.wolves.rules.sheet import DICE
from forums.markup.tree import Filling, Inlines, Words, fill, joined
from forums.phrases import gettext as _
from forums.phrases import ngettext


class Narrator(BaseNarrator[Fighter]):
    PIPS = True

    def prompt(self) -> str:
        return _("Describe your attack and roll your dice.")

    def terms(self, setup: object) -> Inlines:
        lethal = isinstance(setup, Setup) and setup.lethal
        return fill(
            _("The fight is to the death.") if lethal else _("The fight is not to the death.")
        )

    def sheet(self, fighter: Fighter) -> Sequence[Filling]:
        return [Words(_("undead"))] if fighter.sheet.undead else []

    def pool(self, fighter: Fighter, pool: str) -> Inlines:
        template = ngettext(
            "%(count)s wound of %(limit)s", "%(count)s wounds of %(limit)s", fighter.wounds
        )
        return fill(template, count=fighter.wounds, limit=fighter.wound_limit)

    def pool_change(self, fighter: Fighter, pool: str, amount: int) -> Inlines:
        return (Words(f"{fighter.sheet.POOLS[pool]} {phrases.signed(-amount)}"),)

    def marks(self, fighter: Fighter) -> Sequence[Filling]:
        marks = [Words(f"{DICE[name]} d{sides}") for name, sides in fighter.dice.items()]
        return [*marks, Words(_("horror die unspent"))] if fighter.has_horror else marks

    def headline(self, event: Event) -> Inlines:
        match event:
            case TurnLost(declared=True):
                return self.say(_("%(name)s only defends."), event.fighter)
            case records.Exchanged():
                horror = [
                    self.say(_("%(name)s uses the horror die."), each) for each in event.horror
                ]
                return sentences(*horror, self._standoff(event))
            case records.Wounded():
                hit = self.say(_("%(name)s lands a blow."), event.attacker)
                return sentences(hit, self._wounds(event))
            case records.DieLost() if not self.hides(event.fighter):
                die = Words(f"{DICE[event.die]} d{event.sides}")
                template = (
                    _("%(name)s gets a die back: %(die)s.")
                    if event.returned
                    else _("%(name)s loses a die: %(die)s.")
                )
                return self.say(template, event.fighter, die=die)
            case records.RiseRolled(rises=True):
                return self.say(_("%(name)s will rise as undead."), event.fighter)
            case records.RiseRolled():
                return self.say(_("%(name)s will not rise."), event.fighter)
        return super().headline(event)

    def sums(self, event: Event) -> Inlines:
        match event:
            case records.Exchanged():
                result = fill(_("A tie."))
                if event.winner:
                    result = self.say(_("%(name)s has the higher sum."), event.winner)
                return joined(" ", [*(self.throw(throw) for throw in event.throws), result])
            case records.Wounded(sure_hit=True):
                return self.say(_("%(name)s cannot miss."), event.attacker)
            case records.RiseRolled() if not self.hides(event.fighter):
                template = _("Rising, on a d4. %(name)s: %(face)s. It takes 2 or more.")
                return self.say(template, event.fighter, face=event.face)
        return super().sums(event)

    def _standoff(self, exchange: records.Exchanged) -> Inlines:
        if exchange.winner is None:
            first, second = (self.name(throw.fighter) for throw in exchange.throws)
            template = _("%(first)s and %(second)s are evenly matched.")
            return fill(template, first=first, second=second)
        if exchange.parried:
            return self.say(_("%(name)s fends off the attack, and wounds nobody."), exchange.winner)
        return ()

    def _wounds(self, blow: records.Wounded) -> Inlines:
        if not blow.wounds:
            return ()
        if self.hides(blow.target):
            return phrases.takes_damage(self.name(blow.target), None)
        template = ngettext(
            "%(name)s takes %(count)s wound.", "%(name)s takes %(count)s wounds.", blow.wounds
        )
        return self.say(template, blow.target, count=blow.wounds)
