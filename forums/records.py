"""Frozen dataclasses to JSON and back, with refusals that name the place and the cause."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from forums.errors import Refusal
from forums.limits import MAX_NAME, MAX_NUMBER, MAX_REMARK
from forums.phrases import gettext as _
from forums.text import one_line

T = TypeVar("T")
Json = dict[str, Any]


def _not_blank(text: str) -> str:
    if not text:
        raise Refusal(_("must not be empty"))
    return text


def _in_utc(moment: datetime) -> datetime:
    # At the calendar's very ends, a change of time zone overflows.
    if not 1 < moment.year < 9_999:
        raise Refusal(_("Check the year."))
    return moment.astimezone(UTC)


Label = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(one_line)]
Name = Annotated[Label, AfterValidator(_not_blank)]
Remark = Annotated[str, Field(max_length=MAX_REMARK), AfterValidator(one_line)]
Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


def unless(usual: object) -> Any:
    """Marks a field that is never written while it holds this, so older files stay as they were."""
    return Field(exclude_if=lambda value: value == usual)


class Record:
    """Base of the dataclasses that are stored as JSON. A misspelt key is refused, not ignored."""

    __slots__ = ()
    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(extra="forbid", allow_inf_nan=False)


def load(shape: type[T], data: object, *, at: str = "") -> T:
    """Build `shape` from JSON data, which lies `at` a place in something larger.

    A `Refusal` from a `__post_init__` gains its place.
    """
    try:
        # Only in JSON mode does a strict adapter take lists for tuples and objects for classes.
        loaded: T = _adapter(shape).validate_json(json.dumps(data), strict=True)
    except ValidationError as invalid:
        error = invalid.errors(include_url=False)[0]
        place, cause = _place(error, at), cause_of(error)
        raise Refusal(f"{place}: {cause}" if place else cause) from invalid
    return loaded


def shaped_as(shape: type[Record]) -> AfterValidator:
    """For JSON that is stored as it comes, and may be empty."""

    def checked(stored: Json) -> Json:
        if stored:
            load(shape, stored)
        return stored

    return AfterValidator(checked)


def dump(record: object, *, brief: bool = False, without: set[str] | None = None) -> Json:
    """The JSON data of a record; `brief` leaves out the fields that hold their default."""
    data: Json = _adapter(type(record)).dump_python(
        record, mode="json", exclude_defaults=brief, exclude=without
    )
    return data


_adapter: Callable[[Any], TypeAdapter[Any]] = lru_cache(maxsize=512)(TypeAdapter)


def _place(error: ErrorDetails, at: str) -> str:
    steps = (step for step in error["loc"] if step != "[key]")
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    return one_line((at + path).lstrip("."))[:MAX_REMARK]


def cause_of(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        return str(context["error"])
    found = one_line(json.dumps(error["input"], ensure_ascii=False, default=str))[:MAX_NAME]
    expected = str(context.get("expected") or context.get("expected_tags") or "")
    details = {**context, "found": found, "expected": expected.replace(" or ", ", ")}
    return _wording(error["type"]) % details


def _wording(kind: str) -> str:
    match kind:
        case "missing" | "missing_argument" | "union_tag_not_found":
            return _("a required field is missing")
        case "unexpected_keyword_argument" | "extra_forbidden":
            return _("there is no such field")
        case "literal_error" | "union_tag_invalid":
            return _("%(found)s is not one of %(expected)s")
        case "greater_than_equal":
            return _("%(found)s is below the least allowed, %(ge)s")
        case "less_than_equal":
            return _("%(found)s is above the limit of %(le)s")
        case "string_too_long":
            return _("the text is longer than the limit of %(max_length)s characters")
        case "too_long":
            return _("there are more entries than the limit of %(max_length)s")
        case "int_type" | "int_parsing" | "int_from_float":
            return _("expected a whole number, found %(found)s")
        case "float_type" | "finite_number":
            return _("expected a number, found %(found)s")
        case "bool_type":
            return _("expected true or false, found %(found)s")
        case "string_type":
            return _("expected text, found %(found)s")
        case "tuple_type" | "list_type":
            return _("expected a list, found %(found)s")
        case "dataclass_type" | "dict_type":
            return _("expected an object, found %(found)s")
        case _:
            return _("%(found)s cannot be read here")
