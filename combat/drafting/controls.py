"""The kinds of question that a round can ask, and the control that each one draws."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from django.core.exceptions import ValidationError
from django.forms import CharField, Field, IntegerField
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.drafting.fields import prefix_of
from forums.dice.typed_rolls import check_amount, parse_typed
from forums.errors import Refusal
from forums.limits import MAX_NUMBER, MAX_REMARK
from forums.phrases import Phrase
from forums.text import one_line

Options: TypeAlias = Mapping[str, Phrase]
# "folded" is for rare options. The GM alone is asked the last three: "gm" under the fold,
# "reminder" where it cannot be missed, and "npc" about what is left to the server.
Place: TypeAlias = Literal["open", "folded", "gm", "reminder", "npc"]
MOST_LISTED = 12
_NUMBER = IntegerField(required=False, min_value=-MAX_NUMBER, max_value=MAX_NUMBER)
_COUNT = IntegerField(required=False, min_value=0, max_value=MAX_NUMBER)
_TEXT = CharField(required=False, max_length=MAX_REMARK)


@dataclass(kw_only=True)
class Control:
    kind: Literal["buttons", "select", "flag", "number", "text"]
    name: str
    label: Phrase
    value: str
    default: str = ""
    placeholder: str = ""
    options: Options = field(default_factory=dict)
    place: Place = "open"
    narrow: bool = False
    wide: bool = False
    aims: bool = False  # its answer is the fighter at whom this one strikes
    budget: int = 0  # the points that it shares with the controls beside it
    caption: str = ""  # over this control and those that follow it
    error: str = ""

    @property
    def question(self) -> str:
        """Its name without the fighter's prefix."""
        return self.name.partition("-")[2]

    @cached_property
    def stamp(self) -> Hashable:
        """Every field, with the words in the reader's language."""
        options = tuple((value, str(text)) for value, text in self.options.items())
        return tuple((vars(self) | {"label": str(self.label), "options": options}).values())


class Questions:
    """The controls of one fighter, or of the round as a whole."""

    def __init__(self, subject: str, values: Mapping[str, str]) -> None:
        self.prefix = prefix_of(subject)
        self.controls: list[Control] = []
        self.hints: list[str] = []
        self.warnings: list[str] = []
        self.objections: list[str] = []  # those warnings that the answers themselves give cause for
        self.foregone: dict[str, str] = {}  # the questions that have one answer, and so no control
        self._values = values

    def buttons(self, name: str, label: Phrase, options: Options) -> str:
        return self._choose("buttons", name, label, options, "open").value

    def select(
        self,
        name: str,
        label: Phrase,
        options: Options,
        place: Place = "open",
        *,
        narrow: bool = False,
    ) -> str:
        control = self._choose("select", name, label, options, place)
        control.narrow = narrow
        return control.value

    def pick(
        self,
        name: str,
        label: Phrase,
        options: Options,
        place: Place = "open",
        *,
        default: str = "",
    ) -> str:
        """Choose from options that come and go: one that has gone gives way to the default."""
        default = default or next(iter(options))
        if len(options) == 1:
            self.foregone[name] = default
            return default
        control = self._add("select", name, label, default, place)
        control.options = options
        if control.value not in options:
            control.value = default
        return control.value

    def points(self, caption: str, labels: Options, budget: int) -> dict[str, int]:
        """Share out a few points, a tap for each. Gives those that got any."""
        options = {"": "0"} | {str(points): f"+{points}" for points in range(1, budget + 1)}
        given = {}
        for name, label in labels.items():
            if points := self.select(name, label, options, narrow=True):
                given[name] = int(points)
            self.controls[-1].budget = budget
        self.caption(caption, controls=len(labels))
        return given

    def flag(self, name: str, label: Phrase, place: Place = "open") -> bool:
        return bool(self._add("flag", name, label, "", place).value)

    def number(
        self, name: str, label: Phrase, place: Place = "open", *, signed: bool = False
    ) -> int:
        control = self._add("number", name, label, "", place)
        return int(self._clean(control, _NUMBER if signed else _COUNT) or 0)

    def whole(self, name: str, label: Phrase, *, least: int, most: int, default: int) -> int:
        """A number within bounds: chosen if there are few, and else typed. Blank is the default."""
        if most - least < MOST_LISTED:
            numbers = {
                "" if each == default else str(each): each for each in range(least, most + 1)
            }
            control = self._add("select", name, label, "", "open")
            control.options = {value: str(each) for value, each in numbers.items()}
            control.value = control.value if control.value in numbers else ""
            control.narrow = True
            return numbers[control.value]
        # A phone's number pad has no minus.
        control = self._add("text" if least < 0 else "number", name, label, "", "open")
        control.narrow, control.placeholder = True, str(default)
        typed = re.sub("[−–—]", "-", control.value).replace(" ", "") or str(default)
        if re.fullmatch(r"[-+]?[0-9]{1,10}", typed) and least <= int(typed) <= most:
            return int(typed)
        cause = _("“%(name)s” is a whole number from %(min)s to %(max)s.")
        control.error = cause % {"name": label, "min": least, "max": most}
        return default

    def text(self, name: str, label: Phrase, place: Place = "open") -> str:
        return one_line(self._clean(self._add("text", name, label, "", place), _TEXT))

    def dice(self, name: str, label: Phrase, *, default: str, signed: bool = True) -> str:
        """Damage is not `signed`: a roll that can never be above 0 is then refused."""
        control = self._add("text", name, label, default, "open")
        control.narrow = True
        try:
            expression = parse_typed(control.value)
            if not signed:
                check_amount(expression)
        except Refusal as refusal:
            control.error = str(refusal)
            return default
        return str(expression)

    def caption(self, text: str, *, controls: int) -> None:
        """Put a heading over the controls that were asked last."""
        self.controls[-controls].caption = text

    def refuse(self, cause: str) -> None:
        """Show a message beside the control that was asked last."""
        self.controls[-1].error = cause

    def _add(
        self,
        kind: Literal["buttons", "select", "flag", "number", "text"],
        name: str,
        label: Phrase,
        default: str,
        place: Place,
    ) -> Control:
        key = f"{self.prefix}-{name}"
        value = self._values.get(key, default)
        control = Control(
            kind=kind, name=key, label=label, value=value, default=default, place=place
        )
        self.controls.append(control)
        return control

    def _choose(
        self,
        kind: Literal["buttons", "select"],
        name: str,
        label: Phrase,
        options: Options,
        place: Place,
    ) -> Control:
        control = self._add(kind, name, label, next(iter(options)), place)
        control.options = options
        if control.value not in options:
            if control.value:
                control.error = _("“%(value)s” is not one of the choices.") % {
                    "value": control.value
                }
            control.value = control.default
        return control

    def _clean(self, control: Control, cleaner: Field) -> str:
        if not control.value:
            return ""
        try:
            return str(cleaner.clean(control.value.strip()) or "")
        except ValidationError as invalid:
            control.error = invalid.messages[0]
            return ""
