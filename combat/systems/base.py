"""What a game system gives the shared pages, which never ask which system it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from characters.rules.vocabulary import Vocabulary
from combat.drafting.fields import Answers
from combat.drafting.questions import Questionnaire
from combat.narration.narrator import BaseNarrator
from combat.narration.storyteller import Storyteller
from combat.narration.voice import Voice
from combat.reading.hints import Hints
from combat.rules.events import Event
from combat.rules.referee import AnyReferee, RefereeMaker
from forums.phrases import Phrase
from forums.records import Json, dump
from forums.systems import CUSTOM, GameSystem, all_systems, system_of


@dataclass(frozen=True)
class Term:
    """A yes-or-no term of one fight, kept at the top level of its file."""

    name: str
    label: Phrase
    default: bool


@dataclass(frozen=True, kw_only=True)
class FightSystem:
    referee: type[AnyReferee]
    narrator: type[BaseNarrator[Any]]
    # The lively style of posts. Without it, every round is told in the narrator's plain words.
    voice: Voice | None = None
    # Asks the round's questions, and returns the declarations as the fight file holds them.
    ask: Callable[[Questionnaire[Any]], Json]
    # The way back: from loaded declarations and a fighter (or ROUND) to the answers given.
    answers: Callable[[Any, str], Answers]
    # The answers that next round starts with, and that a group can share.
    carried: frozenset[str] = frozenset()
    # How an answer reads in a player's line, by the question's name: "against %(answer)s". One that
    # is not here reads "label — answer".
    wording: Mapping[str, Phrase] = field(default_factory=dict)
    # In a system with turns: who went in what order, if the round's own events decided that.
    turn_order: Callable[[Sequence[Event]], Sequence[str]] = lambda events: ()
    # What a fighter does whose player has missed the deadline.
    idle: Answers = field(default_factory=dict)
    # For the reader of players' posts, which otherwise goes by the questions' labels alone.
    hints: Hints = field(default_factory=Hints)
    terms: tuple[Term, ...] = ()
    # The terms under which nobody dies, for a tournament's fights, if the system can kill at all.
    sparing: Mapping[str, bool] = field(default_factory=dict)
    # For classes that serve many systems. Without it, their own POOLS, PURPOSES and so on hold.
    vocabulary: Vocabulary | None = None

    def storyteller(self, language: str, *, plain: bool = False, **setting: Any) -> Storyteller:
        """`setting` has what else a `Storyteller` may know: the forum's wordings, the names."""
        voice = None if plain else self.voice
        return Storyteller(voice=voice, narrator_type=self.narrator, language=language, **setting)

    def from_json(self, setup: Json) -> AnyReferee:
        """The referee of the fight with that setup."""
        referee = self.referee.from_json(setup)
        if self.vocabulary:
            referee.vocabulary = self.vocabulary
        return referee


def referee_of(setup: Json) -> AnyReferee:
    fights: FightSystem = system_of(setup).fights
    return fights.from_json(setup)


def system_behind(referee: AnyReferee) -> GameSystem:
    return system_of(dump(referee.setup, without={"fighters"}))


class _FromItsFile:
    from_json = staticmethod(referee_of)


def referees() -> dict[str, RefereeMaker]:
    """For `replay`: what makes the referee, for each system that a fight file may name."""
    return {system.key: system.fights for system in all_systems()} | {CUSTOM: _FromItsFile()}
