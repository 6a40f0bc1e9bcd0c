import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.systems.bosses import extra_attacks_field
from characters.systems.fields import DayField, PickField, WholeField
from characters.systems.forms import BuildForm
from combat.systems.wolves.rules.build import MAX_YEARS, TITLES
from combat.systems.wolves.rules.sheet import MAX_WOUNDS, SMALLEST_DIE, WOLF_WOUNDS
from combat.systems.wolves.words import CUNNING, EXPERIENCE, OFFICES, RANKS
from forums.phrases import Phrase
from forums.records import Json
from forums.text import search_key

_AGE = re.compile(
    r"(?:(?P<years>[0-9]{1,5}(?:[.,][0-9]{1,20})?)\+? ?(?:(?:г|л(?!ун)|y)[^\W\d]*\.?|$))?"
    r"[ ,]*(?:(?:и|and) )?(?:(?P<months>[0-9]{1,5}) ?(?:м|лун|m)[^\W\d]*\.?)?"
)
NONE = ("", "—")


class AgeField(forms.CharField):
    """Years as people write them (3, 2,5 or 2 years 6 months), to a whole month."""

    def clean(self, value: Any) -> Fraction:
        text: str = super().clean(value)
        age = _AGE.fullmatch(search_key(text))
        if age is None or (text and not age["years"] and not age["months"]):
            raise forms.ValidationError(_("Write the age in years, such as 3 or 2.5."))
        years = Fraction((age["years"] or "0").replace(",", "."))
        # To the nearest month, but never up into a year that the wolf has not yet lived.
        months = min(round(years * 12), int(years) * 12 + 11) + int(age["months"] or 0)
        if months >= 12 * MAX_YEARS:
            raise forms.ValidationError(
                _("An age is under %(limit)s years.") % {"limit": MAX_YEARS}
            )
        return Fraction(months, 12)


def _with_dice(ranks: Mapping[str, Phrase]) -> list[tuple[str, Phrase]]:
    return [
        (rank, format_lazy("{} (d{})", name, sides))
        for sides, (rank, name) in enumerate(ranks.items(), SMALLEST_DIE)
    ]


def _prizes(ranks: Iterable[str]) -> list[tuple[str, Phrase]]:
    return [NONE, *((rank, RANKS[rank]) for rank in ranks if rank in TITLES)]


def _mark(label: Phrase) -> WholeField:
    return WholeField(label=label, blank=None, min_value=1, max_value=MAX_WOUNDS)


class WolfForm(BuildForm):
    rare = (
        *("office", "experience_prize", "experience_until", "cunning_prize", "cunning_until"),
        *("first_mark", "second_mark", "dead", "rising", "rises_on", "extra_attacks"),
    )
    gm_only = ("wounds", *rare)
    not_quick = ("months",)
    synonyms = {
        "age": ("возраст", "лет", "годы", "years"),
        "months": ("месяцы", "месяцев", "мес"),
        "experience": ("опыт", "боевой опыт", "ранг", "звание"),
        "cunning": ("хитрость", "преимущество"),
        "wounds": ("раны", "ран", "ранения"),
        "office": ("должность",),
        "warrior": ("страж", "страж/воин", "воин/страж", "guard"),
        "patrol": ("патрульный",),
        "ordinary": ("обычный", "обычная"),
        "right_paw": ("правая лапа",),
        "left_paw": ("левая лапа",),
    }

    age = AgeField(
        label=gettext_lazy("Age, years"),
        max_length=40,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )
    months = WholeField(label=gettext_lazy("and months"), min_value=0, max_value=11)
    experience = PickField(
        label=gettext_lazy("Experience"), blank="omega", choices=_with_dice(EXPERIENCE)
    )
    cunning = PickField(
        label=gettext_lazy("Cunning"), blank="ordinary", choices=_with_dice(CUNNING)
    )
    wounds = WholeField(
        label=gettext_lazy("Wounds when alive"),
        blank=WOLF_WOUNDS,
        min_value=1,
        max_value=MAX_WOUNDS,
        help_text=gettext_lazy("5 for a wolf, 10 for a bear."),
    )
    undead = forms.BooleanField(label=gettext_lazy("Undead"), required=False)
    office = PickField(
        label=gettext_lazy("Gamma's office"),
        choices=[NONE, *OFFICES.items()],
        help_text=gettext_lazy("Makes a skilled fighter for as long as it is held."),
    )
    experience_prize = PickField(
        label=gettext_lazy("Prize title in experience"), choices=_prizes(EXPERIENCE)
    )
    experience_until = DayField(label=gettext_lazy("Experience prize until"))
    cunning_prize = PickField(
        label=gettext_lazy("Prize title in cunning"), choices=_prizes(CUNNING)
    )
    cunning_until = DayField(label=gettext_lazy("Cunning prize until"))
    first_mark = _mark(gettext_lazy("First die lost at wound"))
    second_mark = _mark(gettext_lazy("Second die lost at wound"))
    dead = forms.BooleanField(label=gettext_lazy("Dead"), required=False)
    rising = forms.BooleanField(label=gettext_lazy("Will rise as undead"), required=False)
    rises_on = DayField(label=gettext_lazy("Day of rising"))
    extra_attacks = extra_attacks_field()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, ranks in (("experience", EXPERIENCE), ("cunning", CUNNING)):
            field = self.fields[name]
            if self.audience == "gm":
                field.help_text = _("d5 and d6 are titles; chosen here, they are held for good.")
            elif self.audience == "applicant" and isinstance(field, forms.ChoiceField):
                # A title that the GM has already put on the application stays on offer.
                field.choices = [
                    (rank, label)
                    for rank, label in _with_dice(ranks)
                    if rank not in TITLES or rank == self.current[name]
                ]
                field.error_messages["invalid_choice"] = _("Only the GM grants titles.")

    @classmethod
    def initial_from(cls, build: Json) -> Json:
        years, months = divmod(build["age_months"], 12)
        first, second = build["lose_dice_at"] or (None, None)
        converted = {"age": years, "months": months, "first_mark": first, "second_mark": second}
        return super().initial_from(build) | converted

    def clean(self) -> None:
        values = self.cleaned_data
        blank = [name for name in ("first_mark", "second_mark") if not values.get(name)]
        if len(blank) == 1:
            self.add_error(blank[0], _("Give both wounds at which a die is lost, or neither."))

    def build_from(self, values: Json) -> Json:
        build = super().build_from(values)
        marks = [build.pop("first_mark"), build.pop("second_mark")]
        build["age_months"] = int(12 * build.pop("age")) + build.pop("months")
        build["rising"] = build["rising"] or bool(build["rises_on"])
        return {**build, "lose_dice_at": marks if all(marks) else None}
