"""An effect of a move, as a form and in words."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from characters.rules.moves import Effect
from characters.rules.vocabulary import Vocabulary
from characters.systems.fields import DiceField, PickField, WholeField, check_amount_of
from characters.systems.values import signed
from forums.dice.notation import parse_expression
from forums.limits import MAX_ROUNDS
from forums.records import Json, dump, load


class EffectForm(forms.Form):
    what = PickField(label=gettext_lazy("What it does"))
    amount = DiceField(
        label=gettext_lazy("How much"),
        required=False,
        help_text=gettext_lazy("2 or -1; damage and healing can be dice, such as 1d4+1."),
    )
    on = PickField(
        label=gettext_lazy("To whom"),
        choices=[
            ("", gettext_lazy("as suits the effect")),
            ("self", gettext_lazy("to the user")),
            ("target", gettext_lazy("to the target")),
        ],
        help_text=gettext_lazy("Unless you choose, harm goes to the target and help to the user."),
    )
    when = PickField(
        label=gettext_lazy("When"),
        blank="at_once",
        choices=[("at_once", gettext_lazy("at once")), ("on_hit", gettext_lazy("on a hit"))],
    )
    rounds = WholeField(
        label=gettext_lazy("For how many rounds"),
        min_value=0,
        max_value=MAX_ROUNDS,
        help_text=gettext_lazy("Leave blank for just once."),
    )

    def __init__(self, *args: Any, vocabulary: Vocabulary, **options: Any) -> None:
        super().__init__(*args, **options)
        self.effect: Json | None = None
        pools = vocabulary.pools.items()
        choices = [
            ("", _("— nothing —")),
            *((f"bonus:{to}", _("Bonus or penalty: %(to)s") % {"to": name})
              for to, name in vocabulary.bonuses.items()),
            *((f"damage:{to}", _("Damage: %(to)s") % {"to": name}) for to, name in pools),
            *((f"healing:{to}", _("Healing: %(to)s") % {"to": name}) for to, name in pools),
            ("sure_hit:", _("A sure hit")),
            ("lost_turn:", _("A lost turn")),
        ]  # fmt: skip
        self.fields["what"] = PickField(label=self.fields["what"].label, choices=choices)

    def clean(self) -> None:
        values = self.cleaned_data
        if "what" in values and not values["what"]:
            self.errors.clear()  # The effect is removed, and its other fields are out of sight.
            return
        deed = clean_deed(self, "what")
        if self.errors:
            return
        kind, amount = deed["kind"], deed.get("amount", "")
        harms = kind in {"damage", "lost_turn"} or (kind == "bonus" and amount.startswith("-"))
        on = values["on"] or ("target" if harms else "self")
        effect = {**deed, "on": on, "when": values["when"], "rounds": values["rounds"]}
        self.effect = dump(load(Effect, effect), brief=True)


def clean_deed(form: forms.BaseForm, choice: str) -> Json:
    """What an effect does, by a choice such as "damage:health" and the field "amount".

    What is wrong with the amount is added to the form's errors.
    """
    kind, _colon, to = form.cleaned_data.get(choice, "").partition(":")
    amount = form.cleaned_data.get("amount")
    if not to or amount is None:
        return {"kind": kind}
    if amount in {"", "0"}:
        form.add_error("amount", _("Say how much."))
    elif kind != "bonus":
        check_amount_of(form, "amount")
    elif parse_expression(amount).dice:
        form.add_error("amount", _("A bonus is a whole number, without dice."))
    return {"kind": kind, "to": to, "amount": amount}


def effect_initial(effect: Effect, vocabulary: Vocabulary) -> Json:
    return {
        "what": f"{effect.kind}:{_subject(effect, vocabulary)}",
        "amount": "" if effect.amount == "0" else effect.amount,
        "on": effect.on,
        "when": effect.when,
        "rounds": effect.rounds or None,
    }


def describe_effect(effect: Effect, vocabulary: Vocabulary) -> str:
    lead = {
        ("self", "at_once"): _("To the user: %(what)s"),
        ("self", "on_hit"): _("To the user, on a hit: %(what)s"),
        ("target", "at_once"): _("To the target: %(what)s"),
        ("target", "on_hit"): _("To the target, on a hit: %(what)s"),
    }[effect.on, effect.when]
    return lead % {"what": ", ".join(filter(None, (_deed(effect, vocabulary), _duration(effect))))}


def _subject(effect: Effect, vocabulary: Vocabulary) -> str:
    return effect.to or (vocabulary.life_pool if effect.changes_pool else "")


def _deed(effect: Effect, vocabulary: Vocabulary) -> str:
    if effect.kind == "bonus":
        return f"{vocabulary.bonuses[effect.to]} {signed(parse_expression(effect.amount).constant)}"
    if not effect.changes_pool:
        return _("a sure hit") if effect.kind == "sure_hit" else _("a lost turn")
    deed = _("damage %(amount)s") if effect.kind == "damage" else _("healing %(amount)s")
    pool = (
        f" ({vocabulary.pools[_subject(effect, vocabulary)]})" if len(vocabulary.pools) > 1 else ""
    )
    return deed % {"amount": effect.amount} + pool


def _duration(effect: Effect) -> str:
    rounds = effect.rounds
    if effect.changes_pool:
        each = ngettext("each round for %(count)s round", "each round for %(count)s rounds", rounds)
        return each % {"count": rounds} if rounds else ""
    if rounds <= 1:
        return _("this round") if effect.when == "at_once" else _("next round")
    return ngettext("for %(count)s round", "for %(count)s rounds", rounds) % {"count": rounds}
