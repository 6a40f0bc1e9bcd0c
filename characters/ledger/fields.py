"""The extra fields that a forum adds to its sheets.

They are stored in the forum's own row, so no page needs a query for them, and whatever is cached
under the forum's fields is dropped when one of them changes. A sheet holds values by key, and a
choice by its option's key, so renaming touches no sheet.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from django.utils.translation import pgettext_lazy
from pydantic import Field

from forums.limits import MAX_REMARK
from forums.models import Forum
from forums.phrases import Phrase
from forums.records import Json, Name, Record, Remark, load
from forums.tokens import new_public_id

MAX_FIELDS = 40  # with the removed ones that can still be brought back
MAX_OPTIONS = 50
MAX_COUNT = 999_999_999
MAX_TEXT = MAX_REMARK

Kind = Literal["text", "choice", "counter"]
Key = Annotated[str, Field(pattern="^x[0-9a-z]{1,12}$")]
Value = str | int
KINDS: dict[Kind, Phrase] = {
    "text": pgettext_lazy("field", "Text"),
    "choice": pgettext_lazy("field", "Choice"),
    "counter": pgettext_lazy("field", "Counter"),
}


def new_key() -> str:
    return f"x{new_public_id()[:8].lower()}"


@dataclass(frozen=True, kw_only=True)
class Option(Record):
    key: Key
    name: Name


@dataclass(frozen=True, kw_only=True)
class ExtraField(Record):
    key: Key
    name: Name
    kind: Kind
    help: Remark = ""
    public: bool = True
    applicant_fills: bool = False
    options: Annotated[tuple[Option, ...], Field(max_length=MAX_OPTIONS)] = ()
    may_be_negative: bool = False
    removed: bool = False  # Shown nowhere, but the sheets keep its values.

    @property
    def kind_name(self) -> Phrase:
        return KINDS[self.kind]

    @property
    def blank(self) -> Value:
        return 0 if self.kind == "counter" else ""

    def value_in(self, extras: Json) -> Value:
        value: Value = extras.get(self.key, self.blank)
        return value

    def text(self, value: Value) -> str:
        if self.kind == "choice":
            return next((option.name for option in self.options if option.key == value), "")
        return str(value).replace("-", "−") if self.kind == "counter" else str(value)

    def can_hold(self, value: object) -> bool:
        if self.kind == "counter":
            return type(value) is int and abs(value) <= MAX_COUNT
        if self.kind == "choice":
            return any(option.key == value for option in self.options)
        return isinstance(value, str) and len(value) <= MAX_TEXT


@dataclass(frozen=True)
class Extra:
    """A field's value on one sheet, in words."""

    label: str
    text: str
    kind: Kind
    public: bool


def stored_fields(forum: Forum) -> list[ExtraField]:
    """With the removed ones."""
    return load(list[ExtraField], forum.extra_fields) if forum.extra_fields else []


def fields_of(forum: Forum, *, for_gm: bool = True) -> list[ExtraField]:
    return [each for each in stored_fields(forum) if not each.removed and (for_gm or each.public)]


def extras_shown(fields: Iterable[ExtraField], extras: Json) -> list[Extra]:
    """A counter is shown even at zero, and the others only when filled."""
    shown = (
        Extra(each.name, each.text(each.value_in(extras)), each.kind, each.public)
        for each in fields
    )
    return [extra for extra in shown if extra.text]


def with_values(extras: Json, values: Json) -> Json:
    """Blanks and zeros are not stored, so that there is one way to hold nothing."""
    return {key: value for key, value in (extras | values).items() if value}
