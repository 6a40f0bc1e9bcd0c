"""What a system may tell the reader of posts, besides the labels of its questions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from forums.phrases import Phrase
from forums.records import Json

Given: TypeAlias = Mapping[str, str]  # answers by question, as the round's form would send them

ACTION, TARGET, MOVE = "do", "target", "move"


@dataclass(frozen=True, kw_only=True)
class Hints:
    # Other words, parted by commas, for a question ("drop1") or for an answer ("do=all_out").
    synonyms: Mapping[str, str] = field(default_factory=dict)
    # Labels that a fighter with a blank sheet is not shown, and that a forum may have words for.
    rare_labels: tuple[Phrase, ...] = ()
    # Questions that are left to the form.
    unread: frozenset[str] = frozenset()
    # Questions that keep last round's answer when a declaration does not speak of them.
    kept: frozenset[str] = frozenset()
    # Questions that are one list. The answers fill them in the order in which they are written.
    series: tuple[tuple[str, ...], ...] = ()
    # Questions about what may happen. An answer needs the question's words, and may have an "if".
    provisional: frozenset[str] = frozenset()
    # For a question, those that take the fighter who is named with its answer.
    targets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The action that a fighter's other answers leave no doubt of, if any.
    implied_action: Callable[[Any, Given], str] = lambda fighter, given: ""
    # A fighter's answers as `read-round` prints them.
    printed: Callable[[Given], Json] = dict

    @cached_property
    def later(self) -> frozenset[str]:
        """The questions of each series but its first."""
        return frozenset(question for series in self.series for question in series[1:])

    def targets_of(self, question: str) -> tuple[str, ...]:
        usual = ("move_target", TARGET) if question == MOVE else (TARGET,)
        return self.targets.get(question, usual)

    def series_of(self, question: str) -> tuple[str, ...]:
        return next((each for each in self.series if question in each), ())
