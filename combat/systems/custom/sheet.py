"""A defined system's side of a character sheet."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from characters.rules.pools import LastingPool
from characters.systems.base import SheetSystem
from characters.systems.kinds import EntryKind
from characters.systems.values import Figure, Life, SheetData, Standing
from combat.systems.custom.aftermath import CarriedAftermath, pool_changes, taken_back
from combat.systems.custom.counters import counters_of
from combat.systems.custom.describing.requirements import only_if
from combat.systems.custom.figures import figures_of
from combat.systems.custom.forms import (
    EXTRA_POINTS,
    UNLIMITED,
    SheetForm,
    field_name,
    fields_of,
    ruleset_behind,
    values_of,
)
from combat.systems.custom.growth import growth_of
from combat.systems.custom.rules.build import Build, carried_pools, scene_of, sheet_of
from combat.systems.custom.rules.definition import Choice, Stat
from combat.systems.custom.rules.lasting import Lasting, carried
from combat.systems.custom.rules.legality import breaches_of, points_of, unearned_options
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from forums.records import Json, load

TAGS = 3  # options under a character's name
RANKS = frozenset({"rank", "title", "ранг", "звание", "должность", "титул"})


class DefinedSheets(SheetSystem[Build]):
    sheet, build, form = Sheet, Build, SheetForm
    aftermath = CarriedAftermath
    pool_changes = staticmethod(pool_changes)
    taken_back = staticmethod(taken_back)

    def __init__(self, ruleset: Ruleset) -> None:
        it = ruleset.definition
        self.ruleset, self.vocabulary = ruleset, ruleset.vocabulary
        self.fields, self.growth = fields_of(ruleset), growth_of(ruleset)
        rare = (*map(field_name, carried_pools(ruleset)), EXTRA_POINTS, UNLIMITED)
        self.rare = tuple(name for name in rare if name in self.fields)
        parts: list[Stat | Choice] = [*it.stats, *it.choices]
        withheld = (field_name(part) for part in parts if part.gm_only)
        self.gm_only = (*withheld, *self.rare)
        self.unasked = set()
        self.counters = counters_of(ruleset)

    @property
    def kinds(self) -> Sequence[EntryKind]:
        """Moves, ranks and weapons are in the system itself."""
        return ()

    def form_values(self, build: Json) -> Json:
        return values_of(load(Build, build), self.ruleset)

    def fighter(self, sheet_data: SheetData[Build]) -> Sheet:
        scene_of(sheet_data.build, self.ruleset)  # which refuses one who could not enter a fight
        return sheet_of(sheet_data.build, self.ruleset)

    def problems(self, sheet_data: SheetData[Build]) -> list[str]:
        build, ruleset = sheet_data.build, self.ruleset
        try:
            scene_of(build, ruleset)
        except Refusal:
            return []  # `fighter` says why.
        try:
            unearned = (only_if(option, ruleset) for option in unearned_options(build, ruleset))
            return [*breaches_of(build, ruleset), *unearned]
        except Refusal as refusal:
            return [str(refusal)]

    def hint(self, sheet_data: SheetData[Build]) -> str:
        if not (points := points_of(sheet_data.build, self.ruleset)):
            return ""
        left = {"left": max(0, points.left), "budget": points.budget}
        if points.budget <= 0:  # where stats are raised by lowering others
            return _("Points left: %(left)s") % left
        return _("Points left: %(left)s of %(budget)s") % left

    def figures(self, sheet_data: SheetData[Build]) -> list[Figure]:
        return list(figures_of(sheet_data.build, self.ruleset).values())

    def tagline(self, sheet_data: SheetData[Build]) -> str:
        single = [choice for choice in self.ruleset.definition.choices if not choice.many]
        return ", ".join(sheet_data.build.options(choice)[0].name for choice in single[:TAGS])

    def standing(self, sheet_data: SheetData[Build]) -> Standing:
        try:
            word = scene_of(sheet_data.build, self.ruleset).actor.out_as
        except Refusal:
            return Standing(_("cannot be worked out"), can_fight=False)
        if word:
            return Standing(word, can_fight=False)
        return Standing(_("against the rules") if self.problems(sheet_data) else "")

    def life(self, sheet_data: SheetData[Build]) -> Life:
        """A single choice counts as a title if only a GM can set it, or if it is called a rank."""
        build = sheet_data.build
        choices = self.ruleset.definition.choices
        ranks = (it for it in choices if (it.gm_only or it.key in RANKS) and not it.many)
        titles = tuple(build.options(rank)[0].name for rank in ranks)
        try:
            return Life(titles=titles, out_as=scene_of(build, self.ruleset).actor.out_as or "")
        except Refusal:
            return Life(titles=titles)

    def carried(self, before: SheetData[Build], after: SheetData[Build]) -> Build:
        return carried(before.build, ruleset_behind(before), after.build, self.ruleset)

    def lasting_pools(self, sheet_data: SheetData[Build]) -> list[LastingPool]:
        try:
            lasting = Lasting(sheet_data.build, self.ruleset)
        except Refusal:
            return []
        return [
            LastingPool(
                key=pool.identity,
                name=pool.name,
                now=lasting.now.left[pool.key],
                rested=lasting.rested.left[pool.key],
                least=lasting.now.minimum[pool.key],
                most=lasting.now.maximum[pool.key],
            )
            for pool in lasting.pools
        ]

    def with_pool(self, sheet_data: SheetData[Build], key: str, number: int) -> Build:
        return Lasting(sheet_data.build, self.ruleset).with_left({key: number})


def sheets_of(ruleset: Ruleset) -> DefinedSheets:
    return DefinedSheets(ruleset)
