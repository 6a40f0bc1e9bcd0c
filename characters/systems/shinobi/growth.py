"""What happens to shinobi: levels, rest, and what a fight leaves in the pools."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.rules.growth.shinobi import Build, rested, slept, with_pools
from characters.systems.forms import AftermathForm, GrowthForm
from characters.systems.shinobi.sheet import condition, pools
from characters.systems.values import Dossier
from forums.errors import Refusal
from forums.limits import MAX_LEVEL


class LevelUp(GrowthForm):
    key = "level"
    title = gettext_lazy("Raise the level")
    button = gettext_lazy("Raise")

    levels = forms.IntegerField(
        label=gettext_lazy("By how many levels"), initial=1, min_value=1, max_value=MAX_LEVEL
    )

    @classmethod
    def suits(cls, dossier: Dossier[Build]) -> bool:
        return condition(dossier) != "dead"

    def grown(self, dossier: Dossier[Build]) -> Build:
        level = dossier.build.level + self.cleaned_data["levels"]
        if level > MAX_LEVEL:
            raise Refusal(_("The highest level is %(limit)s.") % {"limit": MAX_LEVEL})
        return replace(dossier.build, level=level)


class Rest(GrowthForm):
    key = "rest"
    title = gettext_lazy("Rest for some hours")
    whole_forum = gettext_lazy("Everyone rests")
    button = gettext_lazy("Restore chakra")

    hours = forms.IntegerField(
        label=gettext_lazy("Hours of rest"),
        initial=1,
        min_value=1,
        max_value=1000,
        help_text=gettext_lazy("Each gives back a fifth of the chakra. Health takes sleep."),
    )

    @classmethod
    def suits(cls, dossier: Dossier[Build]) -> bool:
        return condition(dossier) != "dead" and dossier.build.chakra is not None

    def grown(self, dossier: Dossier[Build]) -> Build:
        return rested(dossier.build, pools(dossier), self.cleaned_data["hours"])


class Sleep(GrowthForm):
    key = "sleep"
    title = gettext_lazy("Sleep")
    whole_forum = gettext_lazy("Everyone sleeps")
    button = gettext_lazy("Restore health and chakra")

    @classmethod
    def suits(cls, dossier: Dossier[Build]) -> bool:
        return condition(dossier) != "dead" and slept(dossier.build) != dossier.build

    def grown(self, dossier: Dossier[Build]) -> Build:
        return slept(dossier.build)


class ShinobiAftermath(AftermathForm):
    level_up = forms.BooleanField(label=gettext_lazy("Gains a level"), required=False, initial=True)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        build = self.dossier.build
        if self.outcome.status == "dead" or build.dead or build.level >= MAX_LEVEL:
            del self.fields["level_up"]

    def left(self, dossier: Dossier[Build]) -> Build:
        before = pools(dossier)
        after = replace(
            before,
            health=self.outcome.pools.get("health", before.health),
            chakra=self.outcome.pools.get("chakra", before.chakra),
        )
        return replace(
            with_pools(dossier.build, after),
            level=min(dossier.build.level + bool(self.choice("level_up")), MAX_LEVEL),
            dead=dossier.build.dead or self.outcome.status == "dead",
        )
