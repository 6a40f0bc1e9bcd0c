"""All that a round may ask of a fighter, found by trying each answer."""

import re
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.conf import settings
from django.utils import translation

from combat.drafting.controls import Control
from combat.drafting.fields import TICKED, prefix_of
from combat.drafting.questions import FighterQuestions, Questionnaire
from combat.reading.grammar import number_in
from combat.reading.hints import MOVE, Given
from combat.rules.state import AnyState
from combat.systems.base import FightSystem

MOST_PROBES = 60
_REMARK = re.compile(r"(?<=.) \([^()]*\)\Z")  # "punch (1d4)"


@dataclass
class Asked:
    """A question, with its control in each language and the answers that bring it up."""

    needs: Given
    controls: list[Control] = field(default_factory=list)

    @property
    def control(self) -> Control:
        """In the active language."""
        codes = [code for code, _name in settings.LANGUAGES]
        by_language = dict(zip(codes, self.controls, strict=False))
        return by_language.get(translation.get_language() or "", self.controls[0])

    @property
    def takes_number(self) -> bool:
        control = self.controls[0]
        if control.options:
            return all(re.fullmatch(r"[-+]?[0-9]*", value) for value in control.options)
        return control.kind == "number" or bool(control.placeholder)

    def answer_for(self, number: int) -> str | None:
        if not (options := self.controls[0].options):
            return str(number)
        return next((key for key, name in options.items() if number_in(str(name)) == number), None)

    @property
    def most(self) -> int | None:
        numbers = (number_in(str(name)) or 0 for name in self.controls[0].options.values())
        return max(numbers, default=None)


def questions_of(
    system: FightSystem, state: AnyState, fighters: Collection[str]
) -> dict[str, dict[str, Asked]]:
    """Try each answer, to find the questions that it leads to. All the fighters try at once."""
    found: dict[str, dict[str, Asked]] = {fighter: {} for fighter in fighters}
    hints = system.hints
    for language, _name in settings.LANGUAGES:
        waiting: dict[str, deque[Given]] = {fighter: deque([{}]) for fighter in fighters}
        seen: set[tuple[str, str]] = set()
        with translation.override(language):
            for _probe in range(MOST_PROBES):
                if not (probes := {who: left.popleft() for who, left in waiting.items() if left}):
                    break
                asks = questions_asked(system, state, _fields(probes))
                for fighter in probes.keys() & asks.keys():
                    for control in filter(is_players, asks[fighter].controls):
                        question, needs = control.question, probes[fighter]
                        if (fighter, question) in seen or question in hints.unread:
                            continue
                        seen.add((fighter, question))
                        asked = found[fighter].setdefault(question, Asked(needs))
                        asked.controls.append(_translated(control))
                        if not asked.takes_number and question not in {MOVE, *hints.later}:
                            answers = answers_of(control).keys() - state.by_id.keys()
                            waiting[fighter] += ({**needs, question: it} for it in sorted(answers))
    return found


def _fields(answers: Mapping[str, Given]) -> dict[str, str]:
    return {
        f"{prefix_of(fighter)}-{question}": answer
        for fighter, own in answers.items()
        for question, answer in own.items()
    }


def is_players(control: Control) -> bool:
    return control.place in {"open", "folded"}


def _translated(control: Control) -> Control:
    options = {value: str(name) for value, name in control.options.items()}
    return replace(control, label=str(control.label), options=options)


def answers_of(control: Control) -> dict[str, str]:
    if control.kind == "flag":
        return {TICKED: str(control.label)}
    if control.question == MOVE:
        return {name: name for name in control.options if name}
    return {value: _REMARK.sub("", str(name)) for value, name in control.options.items() if value}


def questions_asked(
    system: FightSystem, state: AnyState, values: Mapping[str, str]
) -> dict[str, FighterQuestions[Any]]:
    table: Questionnaire[Any] = Questionnaire(state, values)
    if table.fighters:
        system.ask(table)
    return {ask.fighter.id: ask for ask in table.fighters}
