"""Posts for a defined system. The GM's words cannot be declined, so they stand beside names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.utils.text import capfirst

from combat.narration import phrases
from combat.narration.narrator import BaseNarrator, ruled, sentences
from combat.rules.events import Event
from combat.rules.state import PAIR
from combat.systems.custom import arithmetic, words
from combat.systems.custom.rules import events
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import Calculation, NotKnown
from combat.systems.custom.rules.events import Changed, Fact, Fell, Marked, Outcome, Worked
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.order import next_up
from combat.systems.custom.rules.records import Fighter, Setup
from combat.systems.custom.rules.ruleset import ORDER, Ruleset
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.stores import idle_in_fights
from forums.errors import Refusal
from forums.markup.tree import Filling, Inlines, Words, fill, inlines, joined
from forums.phrases import gettext as _


class Narrator(BaseNarrator[Fighter]):
    @property
    def ruleset(self) -> Ruleset:
        return self.state.fighters[0].sheet.ruleset

    def prompt(self) -> str:
        return _("Declare your actions.")

    def call(self) -> Inlines:
        fighter = next_up(self.state)
        return self.say(_("It is %(name)s's turn."), fighter.id) if fighter else super().call()

    def awaited(self) -> list[str]:
        fighter = next_up(self.state)
        return [fighter.id] if fighter else super().awaited()

    def terms(self, setup: object) -> Inlines:
        assert isinstance(setup, Setup)
        it = self.ruleset.definition
        template = (
            _("Rules: %(name)s, version %(number)s.")
            if setup.system_version
            else _("Rules: %(name)s.")
        )
        told = fill(template, name=it.name, number=setup.system_version or 0)
        limit = it.limit and fill(_("The last round is round %(number)s."), number=it.limit.rounds)
        return sentences(told, limit or ())

    def sheet(self, fighter: Fighter) -> Sequence[Filling]:
        it, body = self.ruleset.definition, Body.of(fighter, 0)
        stats = []
        for stat in it.stats:
            shown = str(body.numbers[stat.key])
            with suppress(NotKnown, Refusal):  # An option may give it dice.
                shown = words.number(Calculation(Scene(body, body, 0)).number(stat.key, body))
            stats.append(f"{stat.name} {shown}")
        picks = (
            (choice, [each.name for each in choice.options if each.key in body.picks[choice.key]])
            for choice in it.choices
        )
        return [*stats, *(f"{each.name}: {' + '.join(names)}" for each, names in picks if names)]

    def standing(self, fighter: Fighter) -> list[Filling]:
        if self.hides(fighter.id):
            rough = phrases.rough_state(fighter) if self.ruleset.life else fighter.status_name
            return [rough, *(name for name, _turns in fighter.conditions if fighter.able)]
        idle = idle_in_fights(self.ruleset)
        shown = (each.name for each in self.ruleset.definition.pools if not each.hidden)
        pools = (name for name in shown if name not in idle)
        told = [*(self.pool(fighter, pool) for pool in pools), *super().notes(fighter)]
        return told or [fighter.status_name]

    def notes(self, fighter: Fighter) -> list[Filling]:
        is_up = next_up(self.state) is fighter
        return [*([Words(_("has the turn"))] if is_up else []), *super().notes(fighter)]

    def marks(self, fighter: Fighter) -> Sequence[Filling]:
        return [phrases.condition(name, turns) for name, turns in fighter.conditions]

    def hides_pool(self, pool: str) -> bool:
        return self.ruleset.pools[name_key(pool)].hidden

    def gauged(self, fighter: Fighter) -> list[str]:
        life, idle = self.ruleset.life, idle_in_fights(self.ruleset)
        pools = (pool for pool in fighter.pools if pool not in idle)
        return sorted(pools, key=lambda pool: not life or pool != life[0].name)

    def gauge(self, fighter: Fighter, pool: str) -> tuple[int, int]:
        life = self.ruleset.life
        return fighter.life if life and life[0].name == pool else fighter.pools[pool]

    def pool_change_unseen(self, fighter: Fighter, pool: str, amount: int) -> str:
        life = self.ruleset.life
        if life and life[0].name == pool and amount:
            return _("fares worse") if (amount > 0) == life[1] else _("fares better")
        return super().pool_change_unseen(fighter, pool, amount)

    def headline(self, event: Event) -> Inlines:
        match event:
            case events.Acted():
                return self._action(event)
            case events.Dropped():
                template = _("%(name)s, %(action)s: it does not happen.")
                if not self.hides(event.fighter) or event.obstacle.is_plain_to_all:
                    template = _("%(name)s, %(action)s: it does not happen, as %(why)s.")
                action = self.ruleset.actions[word_key(event.action)]
                why = words.why(event.obstacle, action, self.ruleset)
                return self.say(template, event.fighter, action=event.action, why=why)
            case events.Idled():
                return self.say(_("%(name)s does nothing."), event.fighter)
            case events.Happened(by_gm=False) if self._is_news(event):
                return self._happening(event)
            case events.TimeUp():
                return fill(_("That was the last round, so the score decides."))
        return super().headline(event)

    def aside(self, event: Event) -> Inlines:
        if not isinstance(event, events.Happened):
            return super().aside(event)
        if event.by_gm:
            return ruled(self._effects(event.facts), event.reason)
        return () if self._is_news(event) else self._happening(event)

    def sums(self, event: Event) -> Inlines:
        match event:
            case events.Declared() if not self.hides(event.fighter):
                inputs = joined(", ", (f"{name}: {given}" for name, given in event.inputs))
                return self.say("%(name)s — %(inputs)s.", event.fighter, inputs=inputs)
            case events.TimeUp():
                return sentences(Words(_("The score.")), *map(self._score, event.scores))
        facts = events.facts_of(event)
        if not any(isinstance(fact, Worked) or fact.kind == "cost" for fact in facts):
            return ()
        title: Filling
        title, subject = capfirst(getattr(event, "reason", "")), ""
        if isinstance(event, events.Acted):
            title, subject = self._lead(event), "" if event.is_mutual else event.fighter
        told = joined("; ", (self._clause(fact, subject) for fact in facts))
        return told and _sentence(joined(" — " if subject else ". ", [title, told]))

    def _action(self, event: events.Acted) -> Inlines:
        """“Heron, attack at Marten: hit. Marten: health -4.”"""
        outcomes = (self._outcome(fact, event) for fact in event.facts if isinstance(fact, Outcome))
        told = joined(": ", [self._lead(event), joined(", ", outcomes)])
        return sentences(_sentence(told), self._effects(event.facts))

    def _lead(self, event: events.Acted) -> Inlines:
        name, action = self.name(event.fighter), event.action
        others = [self.name(each) for each in event.targets if each != event.fighter]
        if event.options and not self.hides(event.fighter):
            action += f" ({', '.join(event.options)})"
        template = "%(name)s, %(action)s"
        if event.is_mutual:
            template = _("%(name)s and %(others)s, %(action)s")
        elif others and len(self.state.fighters) > PAIR:
            template = _("%(name)s, %(action)s at %(others)s")
        return fill(template, name=name, action=action, others=joined(", ", others))

    def _outcome(self, outcome: Outcome, event: events.Acted) -> Filling:
        """With a name wherever it might be taken for somebody else's."""
        if outcome.fighter != event.fighter or (event.is_mutual and outcome.by_do):
            return self.say("%(name)s — %(word)s", outcome.fighter, word=outcome.word)
        if len(event.targets) > 1:
            return self.say("%(name)s — %(word)s", outcome.target, word=outcome.word)
        return outcome.word

    def _is_news(self, event: events.Happened) -> bool:
        return any(isinstance(fact, Fell) for fact in event.facts) or bool(
            event.reason and self._effects(event.facts)
        )

    def _happening(self, event: events.Happened) -> Inlines:
        outcomes = [fact for fact in event.facts if isinstance(fact, Outcome)]
        effects = self._effects(event.facts)
        if outcomes:
            said = joined(", ", (each.word for each in outcomes))
            who = joined(", ", [self.name(outcomes[0].fighter), event.reason])
            return sentences(_sentence(joined(": ", [who, said])), effects)
        return effects and sentences(_sentence(capfirst(event.reason)), effects)

    def _effects(self, facts: Sequence[Fact]) -> Inlines:
        """What it all came to for each fighter, and then who went out."""
        return sentences(*self._by_fighter(self.changes(facts)), *self._falls(facts))

    def changes(self, facts: Sequence[Fact]) -> dict[str, list[Filling]]:
        """To each fighter's pools and conditions, as far as the reader may know."""
        amounts: Counter[tuple[str, str]] = Counter()
        marks: dict[tuple[str, str], Marked] = {}
        for fact in facts:
            if isinstance(fact, Changed) and fact.kind == "pool":
                amounts[fact.fighter, fact.pool] += fact.amount
            elif isinstance(fact, Marked):
                marks[fact.fighter, fact.condition] = fact
        told: dict[str, list[Filling]] = defaultdict(list)
        for (fighter, pool), amount in amounts.items():
            if change := self._pool_moved(fighter, pool, amount):
                told[fighter].append(change)
        for mark in marks.values():
            told[mark.fighter].append(self._mark(mark))
        return told

    def _by_fighter(self, told: dict[str, list[Filling]]) -> Iterator[Inlines]:
        for fighter, changes in told.items():
            yield self.say("%(name)s: %(changes)s.", fighter, changes=joined(", ", changes))

    def _falls(self, facts: Sequence[Fact]) -> Iterator[Inlines]:
        for fact in facts:
            if isinstance(fact, Fell):
                yield self.say(_("%(name)s is out: %(word)s."), fact.fighter, word=fact.word)

    def _pool_moved(self, fighter: str, pool: str, amount: int) -> Filling:
        if not amount or self.hides_pool(pool):
            return ()
        if self.hides(fighter):
            return self.pool_change_unseen(self.state.by_id[fighter], pool, amount)
        return self.pool_change(self.state.by_id[fighter], pool, amount)

    def _mark(self, mark: Marked) -> Filling:
        if mark.kind == "removed":
            return fill(_("“%(condition)s” is over"), condition=mark.condition)
        return phrases.condition(mark.condition, None if self.hides(mark.fighter) else mark.turns)

    def _clause(self, fact: Fact, subject: str) -> Filling:
        match fact:
            case Worked(kind="roll"):
                return self._roll(fact, subject)
            case Worked() if not self._is_secret(fact):
                return arithmetic.equation(fact)
            case Outcome():
                return fact.word
            case Changed() if not self.hides(fact.fighter):
                change = self._pool_moved(fact.fighter, fact.pool, fact.amount)
                is_cost = fact.kind == "cost"
                template = _("%(name)s pays: %(change)s") if is_cost else "%(name)s: %(change)s"
                return change and self.say(template, fact.fighter, change=change)
        return ()

    def _roll(self, roll: Worked, subject: str) -> Inlines:
        label = self.state.vocabulary.purposes[ORDER] if roll.label == ORDER else roll.label
        told = arithmetic.addition(roll)
        if self.hides(roll.fighter):
            told = (Words(_("hidden")),)
        elif self._is_secret(roll):
            faces = arithmetic.faces_of(roll)
            told = faces and fill(_("the dice show %(faces)s"), faces=faces)
        template = (
            "%(label)s: %(sum)s" if roll.fighter == subject else "%(name)s — %(label)s: %(sum)s"
        )
        return told and self.say(template, roll.fighter, label=str(label), sum=told)

    def _score(self, score: Worked) -> Inlines:
        told = Words(_("hidden")) if self._is_secret(score) else arithmetic.addition(score)
        return self.say("%(name)s: %(sum)s.", score.fighter, sum=told)

    def _is_secret(self, worked: Worked) -> bool:
        return any(map(self.hides, (worked.fighter, *worked.shows)))


def _sentence(told: Filling) -> Inlines:
    if not phrases.plain(told):
        return ()
    return (*inlines(told), *([] if phrases.plain(told)[-1] in ".!?…" else [Words(".")]))
