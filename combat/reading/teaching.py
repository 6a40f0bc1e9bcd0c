"""The short line that is always understood, in a system's own words."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from combat.drafting.controls import Control
from combat.drafting.fields import TICKED
from combat.reading.exploring import Asked, answers_of, questions_asked
from combat.reading.hints import ACTION, MOVE, Given, Hints
from combat.rules.state import AnyState
from combat.systems.base import FightSystem
from forums.text import uncapitalised


class Example(NamedTuple):
    text: str = ""
    fighter: str = ""
    answers: Given = {}


def example_line(system: FightSystem, state: AnyState, *, without: Collection[str] = ()) -> Example:
    """A line that one of the fighters could post. Empty if there is nothing to declare."""
    for ask in questions_asked(system, state, {}).values():
        if ask.fighter.id not in without and (fields := list(_fields(ask.controls, system.hints))):
            line = _("OOC: %(fields)s") % {"fields": "; ".join(text for *_answer, text in fields)}
            return Example(line, ask.fighter.id, {name: value for name, value, _text in fields})
    return Example()


def _fields(controls: list[Control], hints: Hints) -> Iterator[tuple[str, str, str]]:
    has_number = False
    for control in controls:
        question, label = control.question, uncapitalised(str(control.label))
        asked = Asked({}, [control])
        is_shown = control.place == "open" or question == MOVE or question in hints.provisional
        if not is_shown or question in hints.later | hints.unread | hints.kept:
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
            name = uncapitalised(answers[value]) if question == ACTION else answers[value]
            yield question, value, f"{label}: {name}"
