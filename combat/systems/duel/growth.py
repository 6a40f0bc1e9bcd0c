"""What happens to duellists between fights."""

from dataclasses import replace

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.systems.forms import GrowthForm
from characters.systems.harm import BaseHeal, BaseHurt, HarmAftermath
from characters.systems.values import SheetData
from combat.systems.duel.derived import HEALTH
from combat.systems.duel.rules.build import MAX_BUDGET, Build
from forums.errors import Refusal


class GrantPoints(GrowthForm):
    key = "points"
    title = gettext_lazy("Grant points")
    button = gettext_lazy("Grant")

    points = forms.IntegerField(
        label=gettext_lazy("Points"), initial=1, min_value=1, max_value=MAX_BUDGET
    )

    @classmethod
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        return sheet_data.build.budget < MAX_BUDGET

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        budget = sheet_data.build.budget + self.cleaned_data["points"]
        if budget > MAX_BUDGET:
            raise Refusal(
                _("Three stats hold at most %(limit)s points. Grant a trait or a weapon instead.")
                % {"limit": MAX_BUDGET}
            )
        return replace(sheet_data.build, budget=budget)


class Heal(BaseHeal):
    pool = HEALTH


class Hurt(BaseHurt):
    pool = HEALTH


class DuelAftermath(HarmAftermath):
    pool = HEALTH
