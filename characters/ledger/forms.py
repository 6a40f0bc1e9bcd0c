"""The GM's forms: a field, giving and taking, and the rewards."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext, pgettext_lazy

from characters.ledger.counters import counters_of
from characters.ledger.fields import (
    MAX_COUNT,
    MAX_OPTIONS,
    ExtraField,
    Option,
    Value,
    fields_of,
    new_key,
)
from characters.ledger.grants import Amount
from characters.ledger.rewards import RESULTS, Reward, rewards_of, usual_reward
from characters.ledger.services import values_held
from characters.picker import CharactersField
from characters.systems.fields import LineField, TextField, WholeField
from forums.limits import MAX_NAME, MAX_REMARK
from forums.models import Forum
from forums.text import one_line, search_key

MAX_RECEIVERS = 300
NOTED_COUNTERS = 2  # under each portrait


class FieldForm(forms.Form):
    """Its kind is settled when it is made, since the sheets' values depend on it."""

    name = LineField(label=pgettext_lazy("field", "Name"))
    clear = forms.BooleanField(
        label=gettext_lazy("Clear the erased options from the sheets that have them"),
        required=False,
    )
    more = TextField(label=gettext_lazy("Options"), rows=4, help_text=gettext_lazy("One a line."))
    help = LineField(
        label=gettext_lazy("Hint under the field"), max_length=MAX_REMARK, required=False
    )
    public = forms.BooleanField(
        label=gettext_lazy("Players see it"),
        required=False,
        help_text=gettext_lazy(
            "Otherwise only GMs see it and its history. "
            "What is already posted on the forum stays there."
        ),
    )
    applicant_fills = forms.BooleanField(
        label=gettext_lazy("The player fills it in the application"), required=False
    )
    may_be_negative = forms.BooleanField(
        label=gettext_lazy("More can be taken than there is, as with a reputation or a debt"),
        required=False,
    )

    def __init__(self, data: Any = None, *, forum: Forum, field: ExtraField) -> None:
        super().__init__(data, initial=dict(vars(field)))
        self.field, self.options = field, list[Option]()
        self.heirs: dict[Value, Value] = {}
        self.held = values_held(forum, field) if field.options else {}
        unused = {
            "more": field.kind != "choice",
            "clear": not self.held,
            "may_be_negative": field.kind != "counter",
        }
        for name in filter(unused.get, unused):
            del self.fields[name]
        for option in field.options:
            count = self.held.get(option.key, 0)
            use = ngettext("On %(count)s sheet", "On %(count)s sheets", count) % {"count": count}
            self.fields[option.key] = LineField(
                label=option.name,
                initial=option.name,
                required=False,
                help_text=use if count else "",
            )
        if field.options:
            self.fields["more"].label = _("Add options")

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [self[option.key] for option in self.field.options]

    @property
    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields if name in self.fields and name != "name"]

    def clean(self) -> None:
        if self.field.kind != "choice" or self.errors:
            return
        by_name = self._kept_options()
        for name in map(one_line, self.cleaned_data["more"].splitlines()):
            if len(name) > MAX_NAME:
                cause = _("An option has at most %(limit)s characters.")
                raise forms.ValidationError({"more": cause % {"limit": MAX_NAME}})
            if search_key(name):
                by_name.setdefault(search_key(name), Option(key=new_key(), name=name))
        self.options = list(by_name.values())
        if not 1 <= len(self.options) <= MAX_OPTIONS:
            self.add_error("more", _("Give from 1 to %(limit)s options.") % {"limit": MAX_OPTIONS})

    def _kept_options(self) -> dict[str, Option]:
        """Two that are given one name become one: the one that had the name already."""
        typed = [(option, self.cleaned_data[option.key]) for option in self.field.options]
        owners = {search_key(name): option.key for option, name in typed if name == option.name}
        by_name: dict[str, Option] = {}
        for option, name in typed:
            if not name:
                if option.key in self.held and not self.cleaned_data["clear"]:
                    cause = _(
                        "Sheets have it. Give it another option's name, or tick the box below."
                    )
                    self.add_error(option.key, cause)
            elif (owner := owners.setdefault(search_key(name), option.key)) == option.key:
                by_name[search_key(name)] = replace(option, name=name)
            else:
                self.heirs[option.key] = owner
        return by_name

    def changed(self) -> ExtraField:
        values = {name: value for name, value in self.cleaned_data.items() if name in self.initial}
        return replace(self.field, **values, options=tuple(self.options))


class GiveForm(forms.Form):
    reason = LineField(
        label=gettext_lazy("What for"),
        max_length=MAX_REMARK,
        help_text=gettext_lazy("It heads the post, and stands in each character's history."),
    )

    def __init__(self, data: Any = None, *, forum: Forum, chosen: Sequence[str]) -> None:
        super().__init__(data, initial={"to": chosen})
        offered = forum.character_set.filter(Q(archived=False) | Q(public_id__in=chosen))
        noted = [field for field in fields_of(forum) if field.kind == "counter"][:NOTED_COUNTERS]
        self.fields["to"] = CharactersField(
            offered.defer("description", "notes", "build"),
            label=pgettext("giving", "To whom"),
            offers_all=True,
            note=lambda character: " · ".join(
                f"{field.name} {field.text(count)}"
                for field in noted
                if (count := field.value_in(character.extras))
            ),
        )
        self.counters = {f"amount-{key}": each for key, each in counters_of(forum).items()}
        for name, counter in self.counters.items():
            self.fields[name] = WholeField(
                label=counter.name,
                min_value=-MAX_COUNT,
                max_value=MAX_COUNT,
                help_text="" if counter.public else _("for GMs"),
            )

    @property
    def amount_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.counters]

    def clean(self) -> None:
        if len(self.cleaned_data.get("to", ())) > MAX_RECEIVERS:
            cause = _("Choose at most %(limit)s characters at once.") % {"limit": MAX_RECEIVERS}
            self.add_error("to", cause)
        typed = (name for name in self.data if name.startswith("amount-") and self.data[name])
        if any(name not in self.counters for name in typed):
            self.add_error(None, _("This counter has been removed from the sheets."))
        elif not any(self.cleaned_data.get(name, True) for name in self.counters):
            self.add_error(None, _("Type how much to give or take."))

    def amounts(self) -> list[Amount]:
        """Under “Take” a number is taken whatever its sign, as phones' keypads often lack one."""
        typed = {each.key: self.cleaned_data[name] for name, each in self.counters.items()}
        return [
            Amount(character, counter, -abs(amount) if "take" in self.data else amount)
            for character in self.cleaned_data["to"]
            for counter, amount in typed.items()
        ]


class ReversalForm(forms.Form):
    reason = LineField(label=gettext_lazy("Why"), max_length=MAX_REMARK, required=False)


class RewardsForm(forms.Form):
    def __init__(self, data: Any = None, *, forum: Forum) -> None:
        super().__init__(data)
        self.counters, rewards = counters_of(forum), rewards_of(forum)
        for key, counter in self.counters.items():
            reward = rewards.get(key) or usual_reward(counter)
            bounds: dict[str, Any] = {"min_value": 0, "max_value": 1} if counter.outcome_box else {}
            for result, label in RESULTS.items():
                self.fields[f"{result}-{key}"] = WholeField(
                    label=label, initial=reward.of(result) or None, **bounds
                )

    @property
    def rows(self) -> list[tuple[object, list[forms.BoundField]]]:
        return [
            (counter, [self[f"{result}-{key}"] for result in RESULTS])
            for key, counter in self.counters.items()
        ]

    def rewards(self) -> dict[str, Reward]:
        return {
            key: Reward(**{result: self.cleaned_data[f"{result}-{key}"] for result in RESULTS})
            for key in self.counters
        }
