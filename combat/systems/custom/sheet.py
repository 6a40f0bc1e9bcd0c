"""A defined system's side of a character sheet."""

from collections.abc import Sequence

from django.utils.text import capfirst

from characters.systems.base import SheetSystem
from characters.systems.kinds import EntryKind
from characters.systems.values import Figure, SheetData
from combat.systems.custom.forms import (
    EXTRA_POINTS,
    UNLIMITED,
    SheetForm,
    field_name,
    fields_of,
    values_of,
)
from combat.systems.custom.rules.build import Build, carried_pools, sheet_of
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import Sheet
from forums.records import Json, load


class DefinedSheets(SheetSystem[Build]):
    sheet, build, form = Sheet, Build, SheetForm

    def __init__(self, ruleset: Ruleset) -> None:
        it = ruleset.definition
        self.ruleset, self.vocabulary = ruleset, ruleset.vocabulary
        self.fields = fields_of(ruleset)
        rare = (*map(field_name, carried_pools(ruleset)), EXTRA_POINTS, UNLIMITED)
        self.rare = tuple(name for name in rare if name in self.fields)
        withheld = (field_name(part) for part in (*it.stats, *it.choices) if part.gm_only)
        self.gm_only = (*withheld, *self.rare)
        self.unasked = set()

    @property
    def kinds(self) -> Sequence[EntryKind]:
        """Moves, ranks and weapons are in the system itself."""
        return ()

    def form_values(self, build: Json) -> Json:
        return values_of(load(Build, build), self.ruleset)

    def fighter(self, sheet_data: SheetData[Build]) -> Sheet:
        entered(sheet := sheet_of(sheet_data.build, self.ruleset))
        return sheet

    def figures(self, sheet_data: SheetData[Build]) -> list[Figure]:
        return [
            Figure(capfirst(stat.name), str(sheet_data.build.number(stat)), group="stat")
            for stat in self.ruleset.definition.stats
        ]


def sheets_of(ruleset: Ruleset) -> DefinedSheets:
    return DefinedSheets(ruleset)
