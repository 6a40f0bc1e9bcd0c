from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from combat.narration import phrases
from combat.narration.narrator import BaseNarrator, sentences
from combat.rules.events import Bonus, Event, Throw, higher, total_of
from combat.systems.duel.rules import records
from combat.systems.duel.rules.records import Fighter
from combat.systems.duel.rules.sheet import STATS, Stat
from combat.systems.duel.rules.sums import COMBO, carried
from forums.markup.tree import Filling, Inlines, Words, fill, joined
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _


class Narrator(BaseNarrator[Fighter]):
    CAUSES: ClassVar[Mapping[str, Phrase]] = {
        "edge": gettext_lazy("edge"),
        "carried": gettext_lazy("carried bonus"),
        "boost": gettext_lazy("floating points"),
        "traits": gettext_lazy("weapons and traits"),
    }
    ROUTINE_CAUSES = frozenset({"edge"})

    def prompt(self) -> str:
        return _("Declare an action and spread your two points.")

    def sheet(self, fighter: Fighter) -> Sequence[Filling]:
        sheet = fighter.sheet
        perks = {_("block"): sheet.has_block, _("combo"): sheet.has_combo}
        return [
            *(Words(f"{name} {sheet.standing[stat]}") for stat, name in STATS.items()),
            *(Words(perk) for perk, has in perks.items() if has),
            *(trait.name for trait in sheet.traits),
        ]

    def marks(self, fighter: Fighter) -> Sequence[Filling]:
        marks = []
        if fighter.sheet.has_combo and fighter.streak:
            marks.append(fill(_("streak %(hits)s of %(combo)s"), hits=fighter.streak, combo=COMBO))
        if bonus := carried(fighter.losses, poised=fighter.poised):
            marks.append(fill(_("+%(bonus)s to reaction on the next attempt"), bonus=bonus))
        if fighter.first_strike:
            marks.append(fill(_("first strike")))
        return marks

    def headline(self, event: Event) -> Inlines:
        match event:
            case records.Declared() if event.action.do == "defend":
                return self.say(_("%(name)s defends."), event.fighter)
            case records.Strike(hit=False):
                return sentences(
                    self.say(_("%(name)s misses."), event.attacker),
                    self.say(_("%(name)s dodges."), event.target),
                )
            case records.Strike():
                hit = self.say(_("%(name)s hits."), event.attacker)
                if event.damage is None:
                    return hit
                amount = None if self.hides(event.target) else event.damage.total
                return sentences(hit, phrases.takes_damage(self.name(event.target), amount))
        return super().headline(event)

    def sums(self, event: Event) -> Inlines:
        match event:
            case records.Declared() if not self.hides(event.fighter):
                return self._boost(event)
            case records.StruckFirst():
                told = self.say(
                    _("%(name)s has first strike, and strikes with no roll."), event.fighter
                )
                return sentences(Words(_("Reaction.")), told)
            case records.ReactionChecked():
                result = fill(_("A tie: both strike."))
                if event.winner:
                    result = self.say(_("%(name)s strikes."), event.winner)
                stats = self._stats("reaction", event.throws, event.raised)
                return sentences(stats, self._check(*event.throws), result)
            case records.AgilityChecked():
                results = {event.attack.fighter: _("A hit."), event.dodge.fighter: _("A miss.")}
                verdict = results.get(
                    higher(event.attack, event.dodge) or "", _("A tie: roll again.")
                )
                check = self._check(event.attack, event.dodge)
                stats = self._stats("agility", (event.attack, event.dodge), event.raised)
                return sentences(stats, check, Words(verdict))
            case records.Strike():
                return sentences(self._unopposed(event), self._damage(event))
        return super().sums(event)

    def all_sums(self, round_events: Sequence[Event]) -> list[Inlines]:
        return [*super().all_sums(round_events), *self._unused_points(round_events)]

    def _unused_points(self, round_events: Sequence[Event]) -> Iterator[Inlines]:
        """Points go into a check or into damage, and the round may have had neither."""
        used = {pair for event in round_events for pair in _stats_used(event)}
        why = {
            "strength": _(
                "%(name)s: the +%(points)s to strength is unused, as no damage is dealt."
            ),
            "agility": _("%(name)s: the +%(points)s to agility is unused, as it is not checked."),
            "reaction": _("%(name)s: the +%(points)s to reaction is unused, as it is not checked."),
        }
        for event in round_events:
            if isinstance(event, records.Declared) and not self.hides(event.fighter):
                for stat, points in event.action.boost.items():
                    if points and (event.fighter, stat) not in used:
                        yield self.say(why[stat], event.fighter, points=points)

    def _stats(self, stat: Stat, throws: Sequence[Throw], raised: records.Raised) -> Inlines:
        """Only the difference of two stats reaches the dice, so points may seem to vanish."""
        name = Words(_("Reaction.") if stat == "reaction" else _("Agility."))
        sides = {
            throw.fighter: [Bonus("", self.state.by_id[throw.fighter].sheet.standing[stat]), *added]
            for throw, added in zip(throws, raised, strict=False)
        }
        shown = {key: self._stat(parts) for key, parts in sides.items() if not self.hides(key)}
        if not shown:
            return (name,)
        if len(shown) < len(sides):
            [(fighter, own)] = shown.items()
            secret = _("%(name)s has %(sum)s; the difference counts in secret.")
            return sentences(name, self.say(secret, fighter, sum=own))
        first, second = (max(total_of(parts), 0) for parts in sides.values())
        edge = sum(it.amount for throw in throws for it in throw.bonuses if it.cause == "edge")
        if edge < abs(first - second):
            template = _("%(first)s against %(second)s: the edge stops at %(edge)s.")
        elif edge:
            template = _("%(first)s against %(second)s: an edge of %(edge)s.")
        else:
            template = _("%(first)s against %(second)s: no edge.")
        ours, theirs = shown.values()
        label = Words(name.text.removesuffix("."))
        return sentences(label, fill(template, first=ours, second=theirs, edge=edge))

    def _stat(self, parts: Sequence[Bonus]) -> Inlines:
        told = self.addition(parts)
        return fill(_("%(sum)s (counts as 0)"), sum=told) if total_of(parts) < 0 else told

    def _boost(self, event: records.Declared) -> Inlines:
        boost = event.action.boost
        points = [
            Words(f"{name} +{boost[stat]}") for stat, name in STATS.items() if boost.get(stat)
        ]
        if not points:
            return ()
        return self.say(
            _("Floating points. %(name)s: %(points)s."), event.fighter, points=joined(", ", points)
        )

    def _check(self, *throws: Throw) -> Inlines:
        # Either side's bonus is the difference of the two stats.
        secret = any(self.hides(throw.fighter) for throw in throws)
        return sentences(*(self.throw(throw, faces_only=secret) for throw in throws))

    def _unopposed(self, strike: records.Strike) -> Inlines:
        if strike.unopposed == "no_dodge":
            return self.say(_("%(name)s does not dodge."), strike.target)
        return self.say(_("%(name)s cannot miss."), strike.attacker) if strike.unopposed else ()

    def _damage(self, strike: records.Strike) -> Inlines:
        damage = strike.damage
        if damage is None or self.hides(strike.attacker) or self.hides(strike.target):
            return ()
        told = [fill(_("Damage: strength %(sum)s."), sum=self.addition(damage.parts))]
        if damage.base != total_of(damage.parts):
            told.append(fill(_("A hit deals at least 1.")))
        if damage.doubled:
            told.append(fill(_("The combo doubles it: %(total)s."), total=2 * damage.base))
        if damage.blocked:
            told.append(fill(_("The block halves it: %(total)s."), total=damage.total))
        return sentences(*told)


def _stats_used(event: Event) -> list[tuple[str, Stat]]:
    match event:
        case records.ReactionChecked():
            return [(throw.fighter, "reaction") for throw in event.throws]
        case records.AgilityChecked():
            return [(throw.fighter, "agility") for throw in (event.attack, event.dodge)]
        case records.Strike() if event.damage:
            return [(event.attacker, "strength")]
    return []
