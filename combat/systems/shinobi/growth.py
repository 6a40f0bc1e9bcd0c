"""What happens to shinobi: levels, rest and sleep."""

from dataclasses import replace

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from characters.systems.forms import GrowthForm
from characters.systems.values import SheetData
from combat.systems.shinobi.derived import condition, pools
from combat.systems.shinobi.rules.build import Build, rested, slept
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
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        return condition(sheet_data) != "dead"

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        level = sheet_data.build.level + self.cleaned_data["levels"]
        if level > MAX_LEVEL:
            raise Refusal(_("The highest level is %(limit)s.") % {"limit": MAX_LEVEL})
        return replace(sheet_data.build, level=level)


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
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        return condition(sheet_data) != "dead" and sheet_data.build.chakra is not None

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        return rested(sheet_data.build, pools(sheet_data), self.cleaned_data["hours"])

    def headline(self) -> str:
        hours = self.cleaned_data["hours"]
        words = ngettext("Rest: %(count)s hour", "Rest: %(count)s hours", hours)
        return words % {"count": hours}


class Sleep(GrowthForm):
    key = "sleep"
    title = gettext_lazy("Sleep")
    whole_forum = gettext_lazy("Everyone sleeps")
    button = gettext_lazy("Restore health and chakra")

    @classmethod
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        return condition(sheet_data) != "dead" and slept(sheet_data.build) != sheet_data.build

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        return slept(sheet_data.build)

    def headline(self) -> str:
        return str(self.title)
