"""The GM's last word: one small form for each kind of ruling."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from characters.rules.vocabulary import Vocabulary
from characters.systems.effects import clean_deed
from characters.systems.fields import DiceField
from combat.drafting.fields import prefix_of
from combat.drafting.questions import names_of
from combat.forms.fields import ReasonField
from combat.narration.phrases import side_names
from combat.rules.state import AnyState
from forums.dice.notation import MAX_LENGTH
from forums.limits import MAX_NUMBER, MAX_ROUNDS
from forums.phrases import Phrase
from forums.records import Json


def _choice(label: Phrase, options: Mapping[str, Phrase], **others: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(options.items()), **others)


def _loss_and_gain(vocabulary: Vocabulary, pool: str) -> tuple[str, str]:
    if pool == vocabulary.life_pool:
        return pgettext("a ruling", "damage"), pgettext("a ruling", "healing")
    name = {"pool": vocabulary.pools[pool]}
    if vocabulary.has_counters:
        return _("%(pool)s: less") % name, _("%(pool)s: more") % name
    return _("%(pool)s is drained") % name, _("%(pool)s is restored") % name


class RulingForm(forms.Form):
    title: ClassVar[Phrase]
    reason_is_required: ClassVar[bool] = True

    def __init__(self, data: Any, *, state: AnyState) -> None:
        super().__init__(data)
        self.state = state
        self.vocabulary = state.vocabulary
        present = names_of(each for each in state.fighters if not each.left)
        first_able = next((each.id for each in state.able), None)
        self.fields = {"fighter": _choice(_("Fighter"), present, initial=first_able)}
        self.fields |= self.own_fields()
        self.fields["reason"] = ReasonField(required=self.reason_is_required)

    @classmethod
    def applies_to(cls, state: AnyState) -> bool:
        return True

    def own_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def details(self) -> Json:
        raise NotImplementedError

    def ruling(self) -> Json:
        data = self.cleaned_data
        return {"fighter": data.get("fighter"), "reason": data["reason"], **self.details()}


class ChangeForm(RulingForm):
    title = gettext_lazy("Hurt or heal")

    @classmethod
    def applies_to(cls, state: AnyState) -> bool:
        return bool(state.vocabulary.pools)

    def own_fields(self) -> dict[str, forms.Field]:
        changes: dict[str, Phrase] = {}
        for pool in self.vocabulary.pools:
            changes[f"-{pool}"], changes[f"+{pool}"] = _loss_and_gain(self.vocabulary, pool)
        amount = forms.IntegerField(label=_("How much"), min_value=1, max_value=MAX_NUMBER)
        return {"change": _choice(_("What happens"), changes), "amount": amount}

    def details(self) -> Json:
        change, amount = self.cleaned_data["change"], self.cleaned_data["amount"]
        return {
            "do": "change",
            "pool": change[1:],
            "amount": -amount if change[0] == "-" else amount,
        }


class ImposeForm(RulingForm):
    title = gettext_lazy("Modifier or effect")

    def own_fields(self) -> dict[str, forms.Field]:
        kinds: dict[str, Phrase] = {
            f"bonus:{to}": _("modifier: %(what)s") % {"what": name}
            for to, name in self.vocabulary.bonuses.items()
        }
        for pool in self.vocabulary.pools:
            kinds[f"damage:{pool}"], kinds[f"healing:{pool}"] = (
                _("%(effect)s each round") % {"effect": change}
                for change in _loss_and_gain(self.vocabulary, pool)
            )
        if self.vocabulary.has_sure_hits:
            kinds["sure_hit:"] = _("cannot miss")
        kinds["lost_turn:"] = _("loses turns")
        return {
            "kind": _choice(_("What happens"), kinds),
            "amount": DiceField(
                label=_("How much"),
                required=False,
                max_length=MAX_LENGTH,
                help_text=_(
                    "A modifier such as 2 or -20. Harm and healing can be dice, such as 1d4."
                ),
            ),
            "rounds": forms.IntegerField(
                label=_("For how many rounds, counting this one"),
                min_value=1,
                max_value=MAX_ROUNDS,
                initial=1,
            ),
        }

    def clean(self) -> None:
        self.deed = clean_deed(self, "kind")

    def details(self) -> Json:
        return {"do": "impose", "effect": self.deed | {"rounds": self.cleaned_data["rounds"]}}


class ConditionForm(RulingForm):
    title = gettext_lazy("Give a condition")

    @classmethod
    def applies_to(cls, state: AnyState) -> bool:
        return bool(state.vocabulary.conditions)

    def own_fields(self) -> dict[str, forms.Field]:
        turns = forms.IntegerField(
            label=_("For how many of the fighter's turns"),
            required=False,
            min_value=1,
            max_value=MAX_ROUNDS,
            help_text=_("Leave it blank, and it stays until it is lifted."),
        )
        return {"name": _choice(_("Condition"), self.vocabulary.conditions), "turns": turns}

    def details(self) -> Json:
        data = self.cleaned_data
        return {"do": "condition", "name": data["name"], "turns": data["turns"]}


class LiftForm(RulingForm):
    title = gettext_lazy("Lift an effect")

    def __init__(self, data: Any, *, state: AnyState) -> None:
        borne = ((each.id, name) for each in state.fighters for name in each.burdens)
        self.borne = {f"{prefix_of(fighter)}:{name}": (fighter, name) for fighter, name in borne}
        # A program may name the effect by its place in the list.
        places = {str(place): key for place, key in enumerate(self.borne)}
        if data and data.get("effect") in places:
            data = {**dict(data.items()), "effect": places[data["effect"]]}
        super().__init__(data, state=state)
        del self.fields["fighter"]

    @classmethod
    def applies_to(cls, state: AnyState) -> bool:
        return any(fighter.burdens for fighter in state.fighters)

    def own_fields(self) -> dict[str, forms.Field]:
        effects = {
            key: f"{self.state.by_id[fighter].name}: {name}"
            for key, (fighter, name) in self.borne.items()
        }
        hint = "" if effects else _("Nobody is under an effect.")
        return {"effect": _choice(_("Effect"), effects, help_text=hint)}

    def details(self) -> Json:
        fighter, name = self.borne[self.cleaned_data["effect"]]
        return {"do": "lift", "fighter": fighter, "name": name}


class FreeRollForm(RulingForm):
    title = gettext_lazy("Free roll")

    def own_fields(self) -> dict[str, forms.Field]:
        return {
            "dice": DiceField(label=_("Dice"), max_length=MAX_LENGTH, help_text=_("Such as 2d6+1."))
        }

    def details(self) -> Json:
        return {"do": "roll", "dice": self.cleaned_data["dice"]}


class LeaveForm(RulingForm):
    title = gettext_lazy("Surrender or flight")
    reason_is_required = False

    def own_fields(self) -> dict[str, forms.Field]:
        ways = {"surrendered": _("surrenders"), "fled": _("flees")}
        return {"how": _choice(_("What happens"), ways)}

    def details(self) -> Json:
        return {"do": "leave", "how": self.cleaned_data["how"]}


RULINGS: Mapping[str, type[RulingForm]] = {
    "change": ChangeForm,
    "effect": ImposeForm,
    "condition": ConditionForm,
    "lift": LiftForm,
    "roll": FreeRollForm,
    "leave": LeaveForm,
}


class EndingForm(forms.Form):
    def __init__(self, data: Any, *, state: AnyState) -> None:
        super().__init__(data)
        staying = replace(state, fighters=tuple(each for each in state.fighters if not each.left))
        winners = {"": _("Nobody: a draw"), **side_names(staying)}
        self.fields["winner"] = _choice(_("Who wins"), winners, required=False)
        self.fields["reason"] = ReasonField(required=False)
