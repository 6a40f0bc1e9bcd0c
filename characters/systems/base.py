"""The interface between a game system and the shared pages about characters."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from operator import attrgetter
from typing import Any, Generic

from django.forms import Field
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy

from characters.rules.fighter import BaseSheet
from characters.rules.pools import LastingPool, PoolChange
from characters.rules.vocabulary import Vocabulary
from characters.systems.counters import BuildCounter
from characters.systems.forms import AftermathForm, BuildForm, GrowthForm
from characters.systems.kinds import EntryKind
from characters.systems.moves import MoveKind
from characters.systems.numbers import SheetNumber
from characters.systems.values import (
    B,
    Figure,
    Life,
    Outcome,
    Receipt,
    SheetData,
    Standing,
    untouched_restored,
)
from forums.phrases import Phrase
from forums.records import Json, dump, load


class SheetSystem(Generic[B]):
    """A system must name its `sheet` and its `form`. All the rest has a default."""

    sheet: type[BaseSheet]  # a fighter as it enters a fight
    form: type[BuildForm]
    build: type[B] | None = None  # what is kept between fights, if that is not just the sheet
    growth: Sequence[type[GrowthForm]] = ()
    counters: Sequence[BuildCounter] = ()
    prize_titles: Mapping[str, Phrase] = {}  # that a tournament can give for a time, by key
    aftermath: type[AftermathForm] = AftermathForm
    wishes_help: Phrase = gettext_lazy("Anything that you would like the GM to add or to know.")

    # Classes that serve many systems set these on each instance.
    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.sheet.vocabulary

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        """What the form asks of a build."""
        return self.form.base_fields

    @cached_property
    def gm_only(self) -> tuple[str, ...]:
        """The fields that an applicant's form does not have."""
        return self.form.gm_only

    @cached_property
    def rare(self) -> tuple[str, ...]:
        """The fields that are folded away."""
        return self.form.rare

    @property
    def kinds(self) -> Sequence[EntryKind]:
        """The sections of the forum's catalogue."""
        return (MoveKind(self.vocabulary),)

    @property
    def numbers(self) -> Sequence[SheetNumber]:
        """What checks can use. By default, the sheet's whole numbers that its form asks for."""
        whole = {each.name for each in dataclasses.fields(self.sheet) if type(each.default) is int}
        return [
            SheetNumber(key=key, name=str(field.label or key).lower(), read=attrgetter(key))
            for key, field in self.fields.items()
            if key in whole
        ]

    @cached_property
    def unasked(self) -> set[str]:
        """The parts of a build that its form does not make."""
        shape: Any = self.build or self.sheet
        blank = dump(load(shape, {}))
        asked = self.form(current=blank, audience="gm").build_from(self.form_values(blank))
        return set(blank) - set(asked) - {each.name for each in dataclasses.fields(BaseSheet)}

    def form_values(self, build: Json) -> Json:
        """What the form's fields hold for a build."""
        return self.form.initial_from(build)

    def fighter(self, sheet_data: SheetData[B]) -> BaseSheet:
        """The sheet for a fight, less its name and moves. It may raise `Refusal`."""
        if not isinstance(sheet_data.build, BaseSheet):
            raise NotImplementedError("A system with a build of its own turns it into a sheet.")
        return sheet_data.build

    def derived(self, sheet_data: SheetData[B]) -> Any:
        """`fighter`, worked out once for all the checks and all the languages of one edit."""
        return _derived(_Derivation(self, sheet_data.stamp, sheet_data))

    def problems(self, sheet_data: SheetData[B]) -> list[str]:
        """Why the build is illegal, beyond what `fighter` refuses."""
        return []

    def hint(self, sheet_data: SheetData[B]) -> str:
        """A line for whoever is filling in the sheet, such as the points left."""
        return ""

    def figures(self, sheet_data: SheetData[B]) -> list[Figure]:
        """The sheet's lines. They are asked of illegal builds too, while these are typed."""
        build = sheet_data.build
        values = self.form.initial_from(dump(build))
        return [
            Figure(
                str(field.label or name),
                str(getattr(build, name, values.get(name, ""))),
                group="stat",
            )
            for name, field in self.fields.items()
        ]

    def tagline(self, sheet_data: SheetData[B]) -> str:
        """A few words to go under the name, such as a level and a clan."""
        return ""

    def standing(self, sheet_data: SheetData[B]) -> Standing:
        return Standing()

    def life(self, sheet_data: SheetData[B]) -> Life:
        return Life()

    def turning_days(self, build: B) -> list[date]:
        """The days on which a build changes by itself, in order."""
        return []

    def as_of(self, build: B, today: date) -> B:
        """The build once the turning days up to today have passed."""
        return build

    def with_title(self, sheet_data: SheetData[B], title: str, until: date) -> B:
        """The build with one of `prize_titles`, or as it is if that would be no gain."""
        return sheet_data.build

    def without_title(self, sheet_data: SheetData[B], *, before: B, after: B) -> B:
        """The build without what `with_title` did. It keeps what has changed since."""
        return sheet_data.build

    def carried(self, before: SheetData[B], after: SheetData[B]) -> B:
        """The build of `after`, with its pools moved so that new maximums change no condition."""
        return after.build

    def lasting_pools(self, sheet_data: SheetData[B]) -> list[LastingPool]:
        """The pools that a living character carries from one fight to the next."""
        return []

    def with_pool(self, sheet_data: SheetData[B], key: str, number: int) -> B:
        """The build with one of `lasting_pools` at that number, which is within its bounds."""
        raise NotImplementedError

    def pool_changes(
        self, before: SheetData[B], after: SheetData[B], others: Sequence[Receipt]
    ) -> dict[str, PoolChange]:
        """What an outcome did to the pools that last between fights, for its receipt."""
        return {}

    def taken_back(
        self,
        sheet_data: SheetData[B],
        receipt: Receipt,
        outcome: Outcome | None,
        others: Sequence[Receipt],
    ) -> Any:
        """The build without an outcome. `others` are the receipts of other fights."""
        shape: Any = self.build or self.sheet
        before, after = (
            self.as_of(load(shape, build), sheet_data.today)
            for build in (receipt.before, receipt.after)
        )
        return self.reverted(sheet_data.build, before=before, after=after)

    def reverted(self, build: Any, *, before: Any, after: Any) -> Any:
        """`taken_back` for a system that needs only the builds. It keeps what has changed since."""
        return untouched_restored(build, before=before, after=after)


@dataclasses.dataclass(frozen=True)
class _Derivation:
    system: SheetSystem[Any]
    stamp: str
    sheet_data: SheetData[Any] = dataclasses.field(compare=False)


@lru_cache(maxsize=16)
def _derived(asked: _Derivation) -> BaseSheet:
    return asked.system.fighter(asked.sheet_data)
