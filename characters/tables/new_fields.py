"""Offering to make the forum's extra fields of a table's unknown columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from characters.ledger.fields import MAX_OPTIONS, ExtraField, Kind, Option, new_key, stored_fields
from characters.ledger.services import names_on_the_sheet
from characters.tables.columns import is_ambiguous_number, whole_number
from characters.tables.words import BLANK
from forums.limits import MAX_NAME
from forums.models import Forum
from forums.text import one_line, search_key

FEW_OPTIONS = 12
SAMPLES = 3


@dataclass(frozen=True)
class Unknown:
    """A column that we do not understand."""

    place: int
    title: str
    cells: Sequence[str]  # the filled ones

    @classmethod
    def of(cls, place: int, title: str, cells: Iterable[str]) -> "Unknown":
        return cls(
            place, one_line(title), [cell for cell in cells if search_key(cell) not in BLANK]
        )

    @property
    def distinct(self) -> list[str]:
        """Each in the spelling that came first."""
        spellings: dict[str, str] = {}
        for cell in self.cells:
            spellings.setdefault(search_key(cell), one_line(cell))
        return list(spellings.values())

    @property
    def samples(self) -> list[str]:
        return self.distinct[:SAMPLES]

    @property
    def kinds(self) -> list[Kind]:
        """Those that it can become, the likeliest first."""
        distinct = self.distinct
        numbers = sum(
            whole_number(cell) is not None or is_ambiguous_number(cell) for cell in self.cells
        )
        kinds: list[Kind] = ["text"]
        is_short = all(len(cell) <= MAX_NAME and "\n" not in cell for cell in self.cells)
        if is_short and 0 < len(distinct) <= MAX_OPTIONS:
            repeats = len(distinct) <= FEW_OPTIONS and len(distinct) < len(self.cells)
            kinds.insert(0 if repeats else 1, "choice")
        # A slip in a column of numbers is better refused in its row than taken for a word.
        kinds.insert(0 if 2 * numbers > len(self.cells) else len(kinds), "counter")
        return kinds

    def as_field(self, kind: Kind, *, public: bool) -> ExtraField:
        names = self.distinct if kind == "choice" else []
        numbers = (whole_number(cell) or 0 for cell in self.cells if kind == "counter")
        return ExtraField(
            key=new_key(),
            name=self.title,
            kind=kind,
            public=public,
            options=tuple(Option(key=new_key(), name=name) for name in names),
            may_be_negative=any(number < 0 for number in numbers),
        )


def nameable(forum: Forum, columns: Iterable[Unknown]) -> list[Unknown]:
    """Those whose header can be the name of a new field."""
    taken = names_on_the_sheet(forum) | {search_key(each.name) for each in stored_fields(forum)}
    return [
        column
        for column in columns
        if len(column.title) <= MAX_NAME and search_key(column.title) not in {"", *taken}
    ]


def without_unused_options(field: ExtraField, values: set[object]) -> ExtraField:
    """A skipped row, such as a heading or the totals, leaves no option behind."""
    used = tuple(option for option in field.options if option.key in values)
    return replace(field, options=used or field.options)
