from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from characters.ledger.counters import counters_of
from characters.ledger.fields import MAX_COUNT
from characters.models import Character
from characters.picker import CharactersField
from characters.sheets.fighters import available_characters
from characters.systems import sheet_system
from characters.systems.fields import LineField, PickField, WholeField
from combat.forms.fields import ReasonField
from combat.models import Tournament
from combat.rules.fingerprint import chained
from combat.tournaments.prizes import MOST_DAYS, PLACES, USUAL_DAYS, Prize
from combat.tournaments.rules.draw import has_empty_pair
from combat.tournaments.rules.formats import FEWEST, FORMATS
from combat.tournaments.words import place_name
from forums.limits import MAX_REMARK
from forums.models import Forum

AMOUNT = "amount-"


class NewTournamentForm(forms.Form):
    title = LineField(label=pgettext_lazy("fight", "Title"), required=False)
    kind = forms.ChoiceField(
        label=gettext_lazy("Who meets whom"),
        choices=Tournament.Kind.choices,
        initial=Tournament.Kind.KNOCKOUT,
        widget=forms.RadioSelect,
    )
    draw = forms.ChoiceField(
        label=gettext_lazy("The draw"),
        choices=[
            ("server", gettext_lazy("The server rolls it")),
            ("hand", gettext_lazy("I set the pairs")),
        ],
        initial="server",
        widget=forms.RadioSelect,
    )

    def __init__(self, forum: Forum, data: QueryDict | None) -> None:
        super().__init__(data)
        fit = forum.character_set.filter(pk__in=[each.pk for each in available_characters(forum)])
        self.fields["fighters"] = CharactersField(fit, label=_("Fighters"), offers_all=True)
        self.fields["fighters"].error_messages["required"] = _too_few()
        self.has_enough = fit.count() >= FEWEST
        self.unfit = forum.character_set.filter(archived=False).count() - fit.count()

    def clean(self) -> None:
        if not {"kind", "fighters"} <= self.cleaned_data.keys():
            return
        count, most = len(self.cleaned_data["fighters"]), FORMATS[self.cleaned_data["kind"]].most
        if count < FEWEST:
            self.add_error("fighters", _too_few())
        elif count > most:
            words = _(
                "This kind of tournament takes at most %(limit)s fighters. Chosen: %(count)s."
            )
            self.add_error("fighters", words % {"limit": most, "count": count})


def _too_few() -> str:
    return _("Choose at least two fighters.")


class PairsForm(forms.Form):
    """The first stage, set by hand. It starts afresh if the fighters or the kind have changed."""

    def __init__(self, characters: Sequence[Character], kind: str, data: QueryDict) -> None:
        self.characters = {each.public_id: each for each in characters}
        self.stamp = chained("", {kind: list(self.characters)})[:12]
        super().__init__(data if data.get("pairs") == self.stamp else None)
        choices = [(key, each.name) for key, each in self.characters.items()]
        filled, unplaced = FORMATS[kind].filled_slots(len(characters)), iter(self.characters)
        for slot, is_filled in enumerate(filled):
            self.fields[f"slot{slot}"] = forms.ChoiceField(
                label=_("Pair %(number)s") % {"number": slot // 2 + 1},
                choices=choices if all(filled) else [*choices, ("", _("— a bye —"))],
                initial=next(unplaced) if is_filled else "",
                required=False,
            )
            widget = self.fields[f"slot{slot}"].widget
            widget.attrs |= {"class": "form-select", "aria-label": self[f"slot{slot}"].label}

    @property
    def pairs(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        fields = list(self)
        return list(zip(fields[::2], fields[1::2], strict=True))

    def clean(self) -> None:
        slots = self.slots()
        for character in self.characters.values():
            if slots.count(character) != 1:
                twice = character in slots
                words = _("%(name)s is chosen twice.") if twice else _("%(name)s has no pair.")
                self.add_error(None, words % {"name": character.name})
        if not self.errors and has_empty_pair(slots):
            self.add_error(None, _("Each pair needs at least one fighter."))

    def slots(self) -> list[Character | None]:
        return [self.characters.get(self.cleaned_data.get(name, "")) for name in self.fields]


class PrizeForm(forms.Form):
    """One place's prize. It offers the titles and the counters that this forum has."""

    def __init__(self, forum: Forum, place: int, data: Any, prize: Prize | None = None) -> None:
        amounts = {AMOUNT + key: amount for key, amount in prize.amounts.items()} if prize else {}
        initial = vars(prize or Prize(place=place)) | amounts
        super().__init__(data, prefix=f"place{place}", initial=initial)
        self.place, self.heading, self.is_set = place, place_name(place), prize is not None
        if titles := sheet_system(forum).prize_titles:
            self.fields["title"] = PickField(
                label=pgettext_lazy("a prize", "Title"),
                blank="",
                choices=[("", "—"), *titles.items()],
            )
            self.fields["days"] = WholeField(
                label=_("For how many days"), blank=USUAL_DAYS, min_value=1, max_value=MOST_DAYS
            )
        for key, counter in counters_of(forum).items():
            self.fields[AMOUNT + key] = WholeField(
                label=f"{counter.name}, +",
                min_value=0,
                max_value=min(counter.most, MAX_COUNT),
                help_text="" if counter.public else _("for GMs"),
            )
        self.fields["words"] = LineField(
            label=_("In words"),
            max_length=MAX_REMARK,
            required=False,
            help_text=_("It goes in the post, and changes no sheet.") if place == PLACES[0] else "",
        )

    @property
    def is_in_use(self) -> bool:
        return bool(self.errors or self.prize()) if self.is_bound else self.is_set

    def prize(self) -> Prize | None:
        values = self.cleaned_data
        title, words = values.get("title", ""), values["words"]
        amounts = {
            name.removeprefix(AMOUNT): amount
            for name, amount in values.items()
            if name.startswith(AMOUNT) and amount
        }
        if not (title or amounts or words):
            return None
        days = values["days"] if title else USUAL_DAYS
        return Prize(place=self.place, title=title, days=days, amounts=amounts, words=words)


class TitleForm(forms.Form):
    title = LineField(label=pgettext_lazy("fight", "Title"))


class CallOffForm(forms.Form):
    reason = ReasonField(help_text=gettext_lazy("Players will see it on the tournament's page."))
