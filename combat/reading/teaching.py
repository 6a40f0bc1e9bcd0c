"""The short line that is always understood, in a system's own words."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from combat.drafting.questions import TICKED, Control, Questionnaire, prefix_of
from combat.reading.hints import ACTION, MOVE, Hints
from combat.reading.terms import Asked, answers_of
from combat.rules.state import AnyState
from combat.systems.base import FightSystem


def example_line(system: FightSystem, state: AnyState, fighter: str) -> tuple[str, dict[str, str]]:
    """A line that this fighter could post, and the answers in it. Empty with nothing to declare."""
    table: Questionnaire[Any] = Questionnaire(state, {})
    if table.fighters:
        system.ask(table)
    controls = [it for it in table.controls if it.name.startswith(f"{prefix_of(fighter)}-")]
    fields = list(_fields(controls, system.hints))
    if not fields:
        return "", {}
    line = _("OOC: %(fields)s") % {"fields": "; ".join(text for _question, _value, text in fields)}
    return line, {question: value for question, value, _text in fields}


def _fields(controls: list[Control], hints: Hints) -> Iterator[tuple[str, str, str]]:
    has_number = False
    for control in controls:
        question, label, asked = control.question, _lower(str(control.label)), Asked({}, [control])
        is_later = question in hints.series_of(question)[1:]
        is_shown = control.place == "open" or question == MOVE or question in hints.provisional
        if not is_shown or is_later or question in hints.unread | hints.kept:
            continue
        if asked.takes_number:
            if not has_number and (value := asked.answer_for(1)):
                has_number = True
                yield question, value, f"{label} +1"
        elif control.kind == "flag":
            yield question, TICKED, label
        elif control.options and (
            control.value or question == MOVE or question in hints.provisional
        ):
            answers = answers_of(control)
            value = control.value or next(iter(answers))
            name = _lower(answers[value]) if question == ACTION else answers[value]
            yield question, value, f"{label}: {name}"


def _lower(text: str) -> str:
    return text[:1].lower() + text[1:]
