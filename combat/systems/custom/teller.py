"""A defined system's story. The GM's words cannot be declined, so the sentences go around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from combat.narration import phrases
from combat.narration.story import with_minus
from combat.narration.teller import BaseTeller, Beat, summed_up
from combat.rules.events import Event
from combat.rules.state import PAIR
from combat.systems.custom.narrator import Narrator
from combat.systems.custom.outcomes import HITS, OUT, attacks_of, is_miss, key_of
from combat.systems.custom.rules import events
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.definition import Action, OptionInput
from combat.systems.custom.rules.events import Acted, Changed, Fact, Fell, Marked, Outcome
from combat.systems.custom.rules.names import word_key
from combat.systems.custom.rules.records import Fighter
from forums.wordings.things import with_move, with_weapon

# What GMs call the lists that say with what a blow is struck, and the actions that do not say.
WEAPONS = frozenset({"weapon", "weapons", "оружие"})
MOVES = frozenset({"move", "technique", "spell", "прием", "техника", "заклинание", "умение"})
MERE_ATTACKS = frozenset({"attack", "strike", "hit", "fight", "атака", "атаковать", "удар", "бой"})


@dataclass
class Stretch:
    """The part of an action between two fighters. A counterblow or the next target starts anew."""

    actor: str
    target: str
    words: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)


class Teller(BaseTeller[Fighter]):
    narrator: Narrator

    def tell(self, event: Event) -> None:
        match event:
            case Acted():
                for stretch in _stretches(event):
                    self._action(event, stretch)
            case events.Idled():
                self.add(Beat("idles", event.fighter))
            case events.Dropped() if event.obstacle.why == "actor_out":
                pass  # The story has just said so.
            case events.Happened(by_gm=False) if not _has_outcome(event.facts):
                self._happening(event)
            case _:
                super().tell(event)

    def _action(self, event: Acted, stretch: Stretch) -> None:
        action = self.narrator.ruleset.actions[word_key(event.action)]
        actor, target, facts = stretch.actor, stretch.target, stretch.facts
        if event.is_mutual and self._is_hurt(actor, facts) and not self._is_hurt(target, facts):
            actor, target = target, actor
        outcome, results = self._outcome(event, action, actor, target, facts), self._results(facts)
        subject = {"clash": "", "acts": actor, "backfires": actor}.get(outcome, target)
        options = [] if self.narrator.hides(actor) or actor != event.fighter else event.options
        if outcome == "attack" and is_miss(stretch.words):
            outcome = "miss"
        result = "" if outcome in {"attack", "miss"} else results.pop(subject, "")
        # The sentence says “hit” by itself, and a wound may be both the outcome and its result.
        said = {word_key(result), *(HITS if outcome in {"hit", "last_blow"} else ())}
        values = {
            "action": ", ".join([action.name, *options]),
            "outcome": ", ".join(word for word in stretch.words if word_key(word) not in said),
            "with": self._means(actor, action, options),
            "result": result,
        }
        named = {key_of(action.identity, word): word for word in reversed(stretch.words or [""])}
        self.add(Beat(outcome, actor, target, values, named))
        self.tell_others({fighter: [each] for fighter, each in results.items()})
        self._falls(facts)

    def _outcome(
        self, event: Acted, action: Action, actor: str, target: str, facts: Sequence[Fact]
    ) -> str:
        if action.key not in attacks_of(self.narrator.ruleset):
            is_obvious = len(self.fighters) == PAIR and not self.narrator.changes(facts).get(target)
            return "acts" if target == actor or is_obvious else "aimed"
        if event.is_mutual and self._is_hurt(actor, facts) == self._is_hurt(target, facts):
            return "clash"
        if any(isinstance(fact, Fell) and fact.fighter == target for fact in facts):
            return "last_blow"
        marked = (it.fighter for it in facts if isinstance(it, Marked) and it.kind == "applied")
        drained = (it.fighter for it in facts if isinstance(it, Changed) and it.amount < 0)
        if self._is_hurt(target, facts) or target in {*marked, *drained}:
            return "hit"
        # With no pool that puts a fighter out, a cost cannot be told from a wound.
        return (
            "backfires" if self.narrator.ruleset.life and self._is_hurt(actor, facts) else "attack"
        )

    def _is_hurt(self, fighter: str, facts: Sequence[Fact]) -> bool:
        """With no pool that puts a fighter out, any change counts."""
        life = self.narrator.ruleset.life
        return any(
            not life or (fact.pool == life[0].name and (fact.amount > 0) == life[1])
            for fact in facts
            if isinstance(fact, Changed) and (fact.kind, fact.fighter) == ("pool", fighter)
        )

    def _means(self, actor: str, action: Action, options: Sequence[str]) -> str:
        ruleset = self.narrator.ruleset
        inputs = (part for part in ruleset.definition.inputs if isinstance(part, OptionInput))
        chosen = {it.key: each.name for it in inputs for each in it.options if each.name in options}
        moves = [name for key, name in chosen.items() if key in MOVES]
        moves += [action.name] * (len(attacks_of(ruleset)) > 1)
        if move := next((name for name in moves if word_key(name) not in MERE_ATTACKS), ""):
            return with_move(move, self.language, self.move_kind())
        weapons = [name for key, name in chosen.items() if key in WEAPONS]
        for choice in () if self.narrator.hides(actor) else ruleset.definition.choices:
            if choice.key in WEAPONS:
                held = Body.of(self.fighters[actor], 0).picks[choice.key]
                weapons += [each.name for each in choice.options if each.key in held]
        return with_weapon(weapons[0], self.language) if weapons else ""

    def _happening(self, event: events.Happened) -> None:
        """What a condition does each turn, conditions that run out, and who goes out."""
        ended = [it for it in event.facts if isinstance(it, Marked) and it.kind == "removed"]
        facts = [fact for fact in event.facts if fact not in ended]
        for fighter, result in self._results(facts).items():
            outcome = "lingers" if self._is_hurt(fighter, facts) else "works"
            values = {"effect": event.reason, "result": result}
            self.begin(Beat(outcome if event.reason else "changes", fighter, values=values))
        for mark in ended:
            self.wear_off(mark.fighter, mark.condition)
        self._falls(facts)

    def _falls(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, Fell):
                values, named = {"outcome": fact.word}, {key_of(OUT, fact.word): fact.word}
                self.follow(Beat("out", fact.fighter, "", values, named), fact.fighter)

    def _results(self, facts: Sequence[Fact]) -> dict[str, str]:
        return {
            fighter: summed_up([with_minus(phrases.plain(each)) for each in changes])
            for fighter, changes in self.narrator.changes(facts).items()
        }


def _stretches(event: Acted) -> list[Stretch]:
    if not _has_outcome(event.facts):
        stretches = [Stretch(event.fighter, each) for each in event.targets or [event.fighter]]
        by_target = {each.target: each for each in stretches}
        for fact in event.facts:
            by_target.get(fact.fighter, stretches[-1]).facts.append(fact)
        return stretches
    first = next(fact for fact in event.facts if isinstance(fact, Outcome))
    stretches = [Stretch(first.fighter, first.target)]
    for fact in event.facts:
        if isinstance(fact, Outcome):
            if (fact.fighter, fact.target) != (stretches[-1].actor, stretches[-1].target):
                stretches.append(Stretch(fact.fighter, fact.target))
            stretches[-1].words.append(fact.word)
        stretches[-1].facts.append(fact)
    return stretches


def _has_outcome(facts: Sequence[Fact]) -> bool:
    return any(isinstance(fact, Outcome) for fact in facts)
