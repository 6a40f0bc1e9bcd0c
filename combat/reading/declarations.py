"""What each fighter's posts declare, held against the questions that the round really asks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.utils.translation import gettext as _

from combat.drafting.controls import Control
from combat.drafting.fields import TICKED
from combat.drafting.questions import FighterQuestions
from combat.reading.claims import STRAY
from combat.reading.exploring import Asked
from combat.reading.hints import ACTION, MOVE, Given
from combat.reading.terms import Terms
from combat.reading.weighing import Weighed

LEFT_OUT = "-"


@dataclass(frozen=True)
class Doubt:
    """A question for the GM. An option is known by its answers, written as a query string."""

    key: str
    text: str
    options: Mapping[str, str]
    chosen: str = ""  # one of the options, LEFT_OUT, or empty while the question is open


@dataclass
class ReadDeclaration:
    """One fighter's declaration. `chosen` holds the GM's answers, by the doubts' keys."""

    fighter: str
    prefix: str
    words: list[str]
    terms: Terms
    weighed: Weighed
    chosen: Mapping[str, str]
    answers: dict[str, str] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def replaced(self) -> set[str]:
        """The questions that start afresh, so that nothing of last round's is added to."""
        hints = self.terms.hints
        fresh = {
            question
            for question, asked in self.terms.questions.items()
            if asked.takes_number
            or not (asked.controls[0].aims or asked.controls[0].kind == "text")
        }
        return (fresh | hints.later) - hints.kept - {ACTION} if self.answers else set()

    def begin(self, fighter: Any) -> None:
        """Take the answers that are sure, with those that they need, and ask about the rest."""
        weighed, questions = self.weighed, self.terms.questions
        doubts = dict(weighed.doubts)
        for question, value in weighed.sure.items():
            needs = self._needs(question)
            if all(weighed.sure.get(other, needed) == needed for other, needed in needs.items()):
                self.answers |= {**needs, question: value}
            else:
                doubts[question] = [value]
        numbers = {name: doubts.pop(name) for name in list(doubts) if self._is_number(name)}
        if ACTION in questions and ACTION not in {*self.answers, *doubts}:
            if implied := self.terms.hints.implied_action(fighter, self.answers):
                self.answers[ACTION] = implied
            elif self.answers or any(names for names, _is_sure in weighed.aims.values()):
                doubts[ACTION] = []
        for question in sorted(doubts, key=lambda question: question != ACTION):
            self._ask_which(question, doubts[question])
        if numbers:
            self._ask_numbers({name: values[0] for name, values in numbers.items() if values})

    def check(self, ask: FighterQuestions[Any]) -> None:
        """Give up the answers that the round does not accept."""
        controls = {control.question: control for control in ask.controls}
        numbers = [name for name in self.answers if self._is_number(name)]
        errors = [control.error for control in ask.controls if control.error]
        if numbers and (causes := errors or ask.objections):
            for name in numbers:
                del self.answers[name]
            self._ask(f"{STRAY}wrong", causes[0], {})
        for question, value in list(self.answers.items()):
            if question not in self.answers:
                continue
            control = controls.get(question)
            is_needed = question == MOVE or self.terms.hints.series_of(question)
            mark = self.weighed.marks.get(question)
            if control is None:
                if is_needed and ask.foregone.get(question) != value:
                    self._give_up(question)
                    text = _("The round has no place for “%(answer)s”.")
                    self._ask(question, text % {"answer": self._name_of(question, value)}, {})
            elif control.value != value or (mark and str(mark) not in str(control.label)):
                self._give_up(question)
                self._ask_which(question, [value])

    def _give_up(self, question: str) -> None:
        series = self.terms.hints.series_of(question) or (question,)
        for later in series[series.index(question) :]:
            self.answers.pop(later, None)

    def aim(self, ask: FighterQuestions[Any]) -> None:
        """Give each name to the question that it answers."""
        options = {control.question: set(control.options) for control in ask.controls}
        options |= {question: {value} for question, value in ask.foregone.items()}
        for question, (names, is_sure) in self._aims().items():
            if is_sure and names[0] in options.get(question, ()):
                self.answers.setdefault(question, names[0])

    def ask_targets(self, ask: FighterQuestions[Any]) -> None:
        aims = self._aims()
        for control in ask.controls if self.answers else ():
            aims_at = any(value in ask.state.by_id for value in control.options)
            if aims_at and control.place != "gm" and control.question not in self.answers:
                self._ask_whom(control, aims.get(control.question, ([], False))[0])
        for question in sorted(aims.keys() & ask.foregone.keys() - self.answers.keys()):
            names = [name for name in aims[question][0] if name not in self.answers.values()]
            self._ask_unreachable(question, ask, names)

    def _aims(self) -> dict[str, tuple[list[str], bool]]:
        """By the question that they would answer. A name said with a move is the move's first."""
        ranked = sorted(
            (place, anchor, question)
            for anchor, (names, _is_sure) in self.weighed.aims.items()
            for place, question in enumerate(self.terms.hints.targets_of(anchor))
            if names
        )
        return {question: self.weighed.aims[anchor] for _at, anchor, question in reversed(ranked)}

    def _ask_unreachable(self, question: str, ask: FighterQuestions[Any], names: list[str]) -> None:
        if others := [name for name in names if name not in {ask.foregone[question], self.fighter}]:
            text = _("%(name)s cannot be the target.") % {"name": ask.state.by_id[others[0]].name}
            self._ask(question, text, {})

    def _ask_whom(self, control: Control, spoken: Iterable[str]) -> None:
        order = dict.fromkeys([*filter(control.options.__contains__, spoken), *control.options])
        options = {urlencode({control.question: it}): str(control.options[it]) for it in order}
        self._ask(control.question, _("“%(label)s”: who is meant?") % vars(control), options)

    def _ask_which(self, question: str, spoken: Iterable[str]) -> None:
        if (control := self._control(question)) is None:
            if question == MOVE:
                self._ask(question, _("A move seems to be named, and the fighter has none."), {})
            return
        listed = control.options or {TICKED: _("yes")}
        order = dict.fromkeys([*filter(listed.__contains__, spoken), *filter(None, listed)])
        needs = self._needs(question)
        options = {urlencode({**needs, question: it}): str(listed[it]) for it in order}
        self._ask(question, _("“%(label)s”: what is meant?") % vars(control), options)

    def _ask_numbers(self, spoken: Given) -> None:
        said = ", ".join(
            f"{control.label} {control.options.get(value, value)}"
            for question, value in spoken.items()
            if (control := self._control(question))
        )
        options = {urlencode(spoken): said} if spoken else {}
        self._ask(STRAY, _("The numbers are not clear. What is meant?"), options)

    def _ask(self, question: str, text: str, options: Mapping[str, str]) -> None:
        key = f"said-{self.prefix}-{question.replace(STRAY, 'numbers')}"
        if any(doubt.key == key for doubt in self.doubts):
            return
        chosen = self.chosen.get(key, "")
        chosen = chosen if chosen in {*options, LEFT_OUT} else ""
        if chosen in options:
            self.answers |= parse_qsl(chosen, keep_blank_values=True)
        self.doubts.append(Doubt(key, text, options, chosen))

    def _asked(self, question: str) -> Asked | None:
        """Each question of a list is asked as its first is."""
        return self.terms.questions.get((self.terms.hints.series_of(question) or (question,))[0])

    def _control(self, question: str) -> Control | None:
        return asked.control if (asked := self._asked(question)) else None

    def _name_of(self, question: str, value: str) -> str:
        control = self._control(question)
        return str(control.options.get(value, value)) if control else value

    def _needs(self, question: str) -> dict[str, str]:
        asked = self._asked(question)
        return (
            {name: value for name, value in asked.needs.items() if name != ACTION} if asked else {}
        )

    def _is_number(self, question: str) -> bool:
        asked = self.terms.questions.get(question)
        return question == STRAY or bool(asked and asked.takes_number)
