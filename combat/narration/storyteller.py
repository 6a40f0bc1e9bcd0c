"""Choosing a wording for each beat of a round, and filling it in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import translation

from combat.narration import phrases
from combat.narration.forum_wordings import ForumWordings
from combat.narration.narrator import BaseNarrator, Veil
from combat.narration.story import last_used_in
from combat.narration.teller import Beat, Passage
from combat.narration.turns import Turns
from combat.narration.voice import Voice
from combat.rules.fight_file import PlayedRound
from combat.rules.story import LastUsed, Part
from forums.markup.tree import Inlines, UserText
from forums.names import NO_NAMES, Name, Names
from forums.records import Json


@dataclass(frozen=True, kw_only=True)
class Storyteller:
    """An outcome's wordings take turns, so none is used twice running, and nothing is random."""

    voice: Voice | None  # None for the plain style, which has no story
    narrator_type: type[BaseNarrator[Any]]
    language: str
    own: ForumWordings = field(default_factory=ForumWordings)
    names: Names = NO_NAMES
    veiled: Veil = False
    seed: str = ""  # decides which wording a fight begins with

    def told(self, played: PlayedRound, last_used: LastUsed) -> PlayedRound:
        """The round with its story. `last_used` is that of the round before."""
        if self.voice is None:
            return replace(played, story={})
        narrator = self.narrator_type(played.state, veiled=self.veiled)
        narrator.names, turns = self.names, Turns(last_used, self.seed)
        with translation.override(self.language):
            passages = self.voice.teller(narrator, played, self.language).passages()
            fates = phrases.fates(played.state, self.names)
        story: Json = {
            "lines": [self._line(each, narrator, turns) for each in passages],
            "language": self.language,
            "last_used": turns.used,
        }
        if fates:
            story["fates"] = fates
        if hidden := [each.id for each in played.state.fighters if narrator.hides(each.id)]:
            story["hidden"] = hidden
        return replace(played, story=story)

    def retold(self, played: PlayedRound) -> PlayedRound:
        """With the story that it has, unless that would now give a secret away or mix languages."""
        if not (story := played.story):
            return played
        hides = self.narrator_type(played.state, veiled=self.veiled).hides
        secrets = set(filter(hides, played.state.by_id))
        if story["language"] == self.language and secrets.issubset(story.get("hidden", ())):
            return played
        return self.told(played, last_used_in(story))

    def each_told(self, rounds: Iterable[PlayedRound]) -> Iterator[PlayedRound]:
        """A fight from its first round."""
        last_used: LastUsed = {}
        for played in rounds:
            told = self.told(played, last_used)
            last_used = last_used_in(told.story)
            yield told

    def _line(self, passage: Passage, narrator: BaseNarrator[Any], turns: Turns) -> list[Any]:
        line: list[Any] = []
        for each in passage.parts:
            parts = (
                self._sentence(each, narrator, turns)
                if isinstance(each, Beat)
                else _plain(each, narrator)
            )
            for part in (" ", *parts) if line else parts:
                if isinstance(part, str) and line and isinstance(line[-1], str):
                    line[-1] += part
                else:
                    line.append(part if isinstance(part, str) else list(part))
        return line

    def _sentence(self, beat: Beat, narrator: BaseNarrator[Any], turns: Turns) -> list[Part]:
        people = {"actor": beat.actor, "target": beat.target}
        values: dict[str, Name | str] = {**beat.values}
        values |= {place: narrator.who(fighter) for place, fighter in people.items() if fighter}
        for key, wordings, own in self._choices(beat):
            if sentence := turns.next(key, wordings, values | own, actor=beat.actor):
                return [(people[it.person], it.text) if it.person else it.text for it in sentence]
        raise LookupError(f"{beat.outcome} has no wording for names of unknown gender")

    def _choices(self, beat: Beat) -> Iterator[tuple[str, Sequence[str], dict[str, str]]]:
        """The GM's may all need a case that this name lacks. The stock ones never do."""
        for named, word in beat.named.items():
            yield self.own.key_of(named), self.own.of(named), {"outcome": word}
        yield beat.outcome, self.own.of(beat.outcome), {}
        assert self.voice
        yield beat.outcome, self.voice.stock(self.language)[beat.outcome].wordings, {}


def _plain(told: Inlines, narrator: BaseNarrator[Any]) -> Iterator[Part]:
    fighters = narrator.state.fighters
    for node in told:
        text = phrases.plain(node)
        named = [it.id for it in fighters if it.name == text] if isinstance(node, UserText) else []
        yield (named[0], narrator.who(named[0]).form(short=True)) if len(named) == 1 else text
