"""What happens to wolves: titles, age, wounds, death and rising."""

from dataclasses import replace

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.systems.fields import DayField, PickField, WholeField
from characters.systems.forms import GrowthForm
from characters.systems.harm import BaseHeal, BaseHurt
from characters.systems.values import SheetData
from combat.systems.wolves.rules.build import RANK_BY_OFFICE, TITLES, Build, aged, risen
from combat.systems.wolves.words import EXPERIENCE, OFFICES, RANKS
from combat.systems.wolves.wounds import WOUNDS
from forums.errors import Refusal


class WhileAlive(GrowthForm):
    @classmethod
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        return not sheet_data.build.dead


class GrantTitle(WhileAlive):
    key = "title"
    title = gettext_lazy("Grant a title")
    button = gettext_lazy("Grant")

    rank = forms.ChoiceField(
        label=gettext_lazy("Title to grant"), choices=[(rank, RANKS[rank]) for rank in TITLES]
    )
    source = PickField(
        label=gettext_lazy("On what grounds"),
        blank="quest",
        choices=[
            ("quest", gettext_lazy("A quest: for good")),
            ("prize", gettext_lazy("A prize: until a date")),
            *OFFICES.items(),
        ],
    )
    until = DayField(
        label=gettext_lazy("Last day of the prize"),
        help_text=gettext_lazy("The title lapses by itself the next morning."),
    )

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        rank, source, until = (self.cleaned_data[name] for name in ("rank", "source", "until"))
        die = "experience" if rank in EXPERIENCE else "cunning"
        if until and source != "prize":
            raise Refusal(_("Only a prize has a last day. Clear the date, or choose a prize."))
        if source in OFFICES:
            if rank != RANK_BY_OFFICE:
                raise Refusal(_("An office can make a skilled fighter, and nothing else."))
            return replace(sheet_data.build, office=source)
        own = getattr(sheet_data.build, die)
        if list(RANKS).index(own) >= list(RANKS).index(rank):
            raise Refusal(_("This wolf already holds “%(rank)s” for good.") % {"rank": RANKS[own]})
        if source == "quest":
            return replace(sheet_data.build, **{die: rank})
        if until is None or until < sheet_data.today:
            raise Refusal(_("A prize needs a last day, today or later."))
        return replace(sheet_data.build, **{f"{die}_prize": rank, f"{die}_until": until})


class GrowOlder(WhileAlive):
    key = "age"
    title = gettext_lazy("Grow older")
    whole_forum = gettext_lazy("Age everyone")
    button = gettext_lazy("Add to the age")

    years = WholeField(label=gettext_lazy("Years to add"), min_value=-100, max_value=100)
    months = WholeField(
        label=gettext_lazy("Months to add"),
        min_value=-1200,
        max_value=1200,
        help_text=gettext_lazy("A number below zero takes back a mistake."),
    )

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        return aged(sheet_data.build, 12 * self.cleaned_data["years"] + self.cleaned_data["months"])


class Heal(BaseHeal):
    pool = WOUNDS


class Hurt(BaseHurt):
    pool = WOUNDS


class Die(WhileAlive):
    key = "death"
    title = gettext_lazy("Record a death")
    button = gettext_lazy("Record the death")

    rises_on = DayField(
        label=gettext_lazy("Day of rising"),
        help_text=gettext_lazy("Only for one who will rise as undead."),
    )

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        day = self.cleaned_data["rises_on"] or sheet_data.build.rises_on
        return replace(
            sheet_data.build, dead=True, rising=sheet_data.build.rising or bool(day), rises_on=day
        )


class Rise(GrowthForm):
    key = "rise"
    title = gettext_lazy("Raise as undead")
    button = gettext_lazy("Save")

    rises_on = DayField(
        label=gettext_lazy("Day of rising"), help_text=gettext_lazy("Leave blank to rise now.")
    )

    @classmethod
    def suits(cls, sheet_data: SheetData[Build]) -> bool:
        return (sheet_data.build.dead or sheet_data.build.rising) and not sheet_data.build.undead

    def grown(self, sheet_data: SheetData[Build]) -> Build:
        day = self.cleaned_data["rises_on"]
        return (
            replace(sheet_data.build, rising=True, rises_on=day) if day else risen(sheet_data.build)
        )
