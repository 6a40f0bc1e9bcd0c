"""What a GM does to characters in a defined system: new stats, a new rank, healing and rest."""

from dataclasses import replace

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.systems.fields import WholeField
from characters.systems.forms import GrowthForm
from characters.systems.values import SheetData
from combat.systems.custom.forms import choice_field, field_name, ruleset_behind, values_of
from combat.systems.custom.rules.build import Build, carried_pools, scene_of
from combat.systems.custom.rules.definition import Pool
from combat.systems.custom.rules.lasting import Lasting
from combat.systems.custom.rules.legality import points_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.stores import stores
from forums.records import dump, load

EVEN_OUT = "even_out"


class RaiseStats(GrowthForm):
    key = "stats"
    title = gettext_lazy("Raise stats")
    whole_forum = gettext_lazy("Raise everyone's stats")
    button = gettext_lazy("Raise")

    def fit_to(self, sheet_data: SheetData[Build], *, everyone: bool = False) -> None:
        for stat in ruleset_behind(sheet_data).definition.stats:
            now = {"now": sheet_data.build.number(stat), "max": stat.max}
            self.fields[field_name(stat)] = WholeField(
                label=_("%(name)s: by how much") % {"name": capfirst(stat.name)},
                help_text="" if everyone else _("Now %(now)s, and at most %(max)s.") % now,
            )

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        """Points that the budget lacks for it are the GM's gift."""
        build, ruleset = sheet_data.build, ruleset_behind(sheet_data)
        for stat in ruleset.definition.stats:
            if more := self.cleaned_data.get(field_name(stat)):
                build = build.with_number(stat, build.number(stat) + more)
        before, after = points_of(sheet_data.build, ruleset), points_of(build, ruleset)
        if before and after and (short := min(before.left, 0) - after.left) > 0:
            build = replace(build, extra_points=build.extra_points + short)
        return load(Build, dump(build))  # which refuses a number too large to store


class ChangeChoices(GrowthForm):
    key = "choices"
    title = gettext_lazy("Change a rank or another choice")
    button = gettext_lazy("Save")

    def fit_to(self, sheet_data: SheetData[Build], *, everyone: bool = False) -> None:
        ruleset = ruleset_behind(sheet_data)
        self.initial = values_of(sheet_data.build, ruleset)
        for choice in ruleset.definition.choices:
            self.fields[field_name(choice)] = choice_field(choice)

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        build = sheet_data.build
        for choice in ruleset_behind(sheet_data).definition.choices:
            if (name := field_name(choice)) in self.changed_data:
                picked = self.cleaned_data[name]
                build = build.with_options(choice, picked if choice.many else [picked])
        return build


class _Recovery(GrowthForm):
    def fit_to(self, sheet_data: SheetData[Build], *, everyone: bool = False) -> None:
        # Only the GM knows whether the system's word for going out means a faint or a death.
        words = dict.fromkeys(rule.word for rule in ruleset_behind(sheet_data).definition.out)
        if everyone and words:
            label = _("Also those who are out: %(words)s") % {"words": ", ".join(words)}
            self.fields[EVEN_OUT] = forms.BooleanField(label=label, required=False)

    @classmethod
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        pools = _restored_pools(ruleset_behind(sheet_data))
        return any(pool.identity in sheet_data.build.pools for pool in pools)

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        build, ruleset = sheet_data.build, ruleset_behind(sheet_data)
        if self.cleaned_data.get(EVEN_OUT, True) or scene_of(build, ruleset).actor.able:
            return self.recovered(build, ruleset)
        return build

    def recovered(self, build: Build, ruleset: Ruleset) -> Build:
        raise NotImplementedError


class Rest(_Recovery):
    key = "rest"
    title = gettext_lazy("Rest")
    whole_forum = gettext_lazy("Everyone rests")
    button = gettext_lazy("Restore in full")

    def fit_to(self, sheet_data: SheetData[Build], *, everyone: bool = False) -> None:
        """A pool with a start of its own may be a store, such as prey, which rest would empty."""
        ruleset = ruleset_behind(sheet_data)
        for pool in (each for each in carried_pools(ruleset) if each.start):
            self.fields[field_name(pool)] = forms.BooleanField(
                label=_("Leave “%(name)s” as it is") % {"name": capfirst(pool.name)},
                help_text=_("Otherwise it goes back to what a new character has."),
                initial=pool in stores(ruleset),
                required=False,
            )
        super().fit_to(sheet_data, everyone=everyone)

    def recovered(self, build: Build, ruleset: Ruleset) -> Build:
        left = {
            it.identity for it in carried_pools(ruleset) if self.cleaned_data.get(field_name(it))
        }
        return replace(build, pools={key: now for key, now in build.pools.items() if key in left})

    def headline(self) -> str:
        return _("Has rested")


class Heal(_Recovery):
    key = "heal"
    title = gettext_lazy("Heal in part")
    whole_forum = gettext_lazy("Heal everyone in part")
    button = gettext_lazy("Restore this much")

    def fit_to(self, sheet_data: SheetData[Build], *, everyone: bool = False) -> None:
        for pool in _restored_pools(ruleset_behind(sheet_data)):
            label = _("%(name)s: by how much") % {"name": capfirst(pool.name)}
            self.fields[field_name(pool)] = WholeField(label=label, min_value=0)
        super().fit_to(sheet_data, everyone=everyone)

    def recovered(self, build: Build, ruleset: Ruleset) -> Build:
        lasting = Lasting(build, ruleset)
        return lasting.with_left(
            {
                pool.identity: lasting.healed(pool, amount)
                for pool in lasting.pools
                if (amount := self.cleaned_data.get(field_name(pool)))
            }
        )


def _restored_pools(ruleset: Ruleset) -> list[Pool]:
    kept = stores(ruleset)
    return [pool for pool in carried_pools(ruleset) if pool not in kept]


def growth_of(ruleset: Ruleset) -> list[type[GrowthForm]]:
    it, carries = ruleset.definition, _restored_pools(ruleset)
    needs = {Rest: carries, Heal: carries, RaiseStats: it.stats, ChangeChoices: it.choices}
    return [step for step, parts in needs.items() if parts]
