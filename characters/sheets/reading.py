"""Reading a stored sheet through its forum's system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.utils.functional import cached_property

from characters.ledger.fields import ExtraField, fields_of
from characters.models import Entry, SheetHolder
from characters.systems import sheet_system
from characters.systems.kinds import EntryKind
from characters.systems.values import Figure, SheetData, Standing
from forums.errors import Refusal
from forums.models import Forum
from forums.records import Json, dump, load


@dataclass(frozen=True)
class Described:
    entry: Entry
    numbers: list[str]


@dataclass(frozen=True)
class Shelf:
    """The entries of one kind."""

    kind: EntryKind
    items: list[Described]

    @property
    def title(self) -> str:
        return str(self.kind.name if self.kind.single else self.kind.plural)


@dataclass(frozen=True)
class Summary:
    """A sheet in words and numbers, with nothing in it that is for GMs alone."""

    figures: list[Figure]
    standing: Standing
    shelves: list[Shelf]
    tagline: str

    @property
    def stats(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.group == "stat"]

    @property
    def derived(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.group == "derived"]

    @property
    def details(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.group == "detail"]


class Sheets:
    """One forum's way of reading sheets: its system, its house rules and its date."""

    def __init__(self, forum: Forum) -> None:
        self.forum = forum
        self.system = sheet_system(forum)
        self.kinds = {kind.key: kind for kind in self.system.kinds}
        self.rules = forum.rules
        self.today = forum.today()

    @cached_property
    def extra_fields(self) -> list[ExtraField]:
        return fields_of(self.forum)

    def load(self, build: Json) -> Any:
        return load(self.system.build or self.system.sheet, build)

    def sheet_data(
        self, build: Any, entries: Iterable[Entry], day: date | None = None
    ) -> SheetData[Any]:
        today = day or self.today
        build = self.system.as_of(build, today)
        return SheetData(
            build=build,
            entries=tuple(entries),
            rules=self.rules,
            today=today,
            vocabulary=self.system.vocabulary,
        )

    def blank(self) -> SheetData[Any]:
        return self.sheet_data(self.load({}), ())

    def read(self, holder: SheetHolder) -> SheetData[Any]:
        return self.sheet_data(self.load(holder.build), holder.entries.all() if holder.pk else ())

    def carried(self, before: SheetData[Any], after: SheetData[Any]) -> SheetData[Any]:
        """`after`, in the condition of `before` whatever has become of the maximums."""
        return after.with_build(self.system.carried(before, after))

    def fighter(
        self,
        sheet_data: SheetData[Any],
        *,
        name: str,
        hidden: bool = False,
        common: Iterable[Entry] = (),
    ) -> Json:
        entries = dict.fromkeys((*sheet_data.entries, *common))
        moves = tuple(filter(None, (self.kinds[entry.kind].move(entry) for entry in entries)))
        data = dump(replace(self.system.derived(sheet_data), name=name, hidden=hidden, moves=moves))
        return {key: value for key, value in data.items() if key not in {"id", "side"}}

    def problems(self, sheet_data: SheetData[Any], common: Iterable[Entry] = ()) -> list[str]:
        problems = self.system.problems(sheet_data)
        try:
            sheet = load(self.system.sheet, self.fighter(sheet_data, name="", common=common))
            sheet.under(self.system.vocabulary)
        except Refusal as refusal:
            problems.append(str(refusal))
        return problems

    def new_problems(
        self, before: SheetData[Any] | None, after: SheetData[Any], common: Sequence[Entry]
    ) -> list[str]:
        """A sheet that new rules have made illegal can still be wounded, healed or archived."""
        problems = self.problems(after, common)
        old = self.problems(before, common) if problems and before else []
        return [problem for problem in problems if problem not in old]

    def check(self, sheet_data: SheetData[Any], before: SheetData[Any] | None = None) -> None:
        if problems := self.new_problems(before, sheet_data, self.common_moves()):
            raise Refusal(" ".join(problems))

    def common_moves(self) -> list[Entry]:
        return list(Entry.objects.filter(forum=self.forum, common=True))

    def shelves(self, entries: Iterable[Entry]) -> list[Shelf]:
        shelves = {key: Shelf(kind, []) for key, kind in self.kinds.items()}
        for entry in entries:
            shelf = shelves[entry.kind]
            shelf.items.append(Described(entry, shelf.kind.describe(entry)))
        return list(shelves.values())

    def summary(self, sheet_data: SheetData[Any]) -> Summary:
        shelves = [shelf for shelf in self.shelves(sheet_data.entries) if shelf.items]
        system = self.system
        return Summary(
            system.figures(sheet_data),
            system.standing(sheet_data),
            shelves,
            system.tagline(sheet_data),
        )
