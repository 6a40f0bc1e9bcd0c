"""What a game system gives the shared pages, which never ask which system it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from combat.narration.narrator import BaseNarrator
from combat.questions import Answers, Questionnaire
from combat.rules.events import Event
from combat.rules.referee import AnyReferee
from forums.phrases import Phrase
from forums.records import Json
from forums.systems import system_keys, system_part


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
    terms: tuple[Term, ...] = ()


def fight_system(key: str) -> FightSystem:
    system: FightSystem = system_part(key, "fights")
    return system


def referees() -> dict[str, type[AnyReferee]]:
    return {key: fight_system(key).referee for key in system_keys()}
