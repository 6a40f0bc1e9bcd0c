"""An effect of a move, as a form and in words."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Effect
from characters.systems.fields import DiceField, PickField, WholeField, check_amount_of
from characters.systems.values import signed
from forums.dice.notation import parse_expression
from forums.errors import Refusal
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

    def __init__(self, *args: Any, sheet: type[BaseSheet], **options: Any) -> None:
        super().__init__(*args, **options)
        self.effect: Json | None = None
        pools = sheet.POOLS.items()
        choices = [
            ("", _("— nothing —")),
            *((f"bonus:{to}", _("Bonus or penalty: %(to)s") % {"to": name})
              for to, name in sheet.BONUSES.items()),
            *((f"damage:{to}", _("Damage: %(to)s") % {"to": name}) for to, name in pools),
            *((f"healing:{to}", _("Healing: %(to)s") % {"to": name}) for to, name in pools),
            ("sure_hit:", _("A sure hit")),
            ("lost_turn:", _("A lost turn")),
        ]  # fmt: skip
        self.fields["what"] = PickField(label=self.fields["what"].label, choices=choices)

    def clean(self) -> None:
        values = dict(self.cleaned_data)
        if "what" in values and not values["what"]:
            self.errors.clear()  # The effect is removed, and its other fields are out of sight.
        elif values.get("what", "").startswith(("damage:", "healing:")):
            check_amount_of(self, "amount")
        if self.errors or not values["what"]:
            return
        kind, _colon, to = values.pop("what").partition(":")
        amount = values.pop("amount")
        if to and amount in {"", "0"}:
            self.add_error("amount", _("Say how much."))
            return
        harms = kind in {"damage", "lost_turn"} or (kind == "bonus" and amount.startswith("-"))
        values["on"] = values["on"] or ("target" if harms else "self")
        try:
            effect = load(
                Effect, {**values, "kind": kind, "to": to, "amount": amount if to else "0"}
            )
        except Refusal as refusal:
            self.add_error("amount", str(refusal))
        else:
            self.effect = dump(effect, brief=True)


def effect_initial(effect: Effect, sheet: type[BaseSheet]) -> Json:
    return {
        "what": f"{effect.kind}:{_subject(effect, sheet)}",
        "amount": "" if effect.amount == "0" else effect.amount,
        "on": effect.on,
        "when": effect.when,
        "rounds": effect.rounds or None,
    }


def describe_effect(effect: Effect, sheet: type[BaseSheet]) -> str:
    lead = {
        ("self", "at_once"): _("To the user: %(what)s"),
        ("self", "on_hit"): _("To the user, on a hit: %(what)s"),
        ("target", "at_once"): _("To the target: %(what)s"),
        ("target", "on_hit"): _("To the target, on a hit: %(what)s"),
    }[effect.on, effect.when]
    return lead % {"what": ", ".join(filter(None, (_deed(effect, sheet), _duration(effect))))}


def _subject(effect: Effect, sheet: type[BaseSheet]) -> str:
    return effect.to or (next(iter(sheet.POOLS), "") if effect.changes_pool else "")


def _deed(effect: Effect, sheet: type[BaseSheet]) -> str:
    if effect.kind == "bonus":
        return f"{sheet.BONUSES[effect.to]} {signed(parse_expression(effect.amount).constant)}"
    if not effect.changes_pool:
        return _("a sure hit") if effect.kind == "sure_hit" else _("a lost turn")
    deed = _("damage %(amount)s") if effect.kind == "damage" else _("healing %(amount)s")
    pool = f" ({sheet.POOLS[_subject(effect, sheet)]})" if len(sheet.POOLS) > 1 else ""
    return deed % {"amount": effect.amount} + pool


def _duration(effect: Effect) -> str:
    rounds = effect.rounds
    if effect.changes_pool:
        each = ngettext("each round for %(count)s round", "each round for %(count)s rounds", rounds)
        return each % {"count": rounds} if rounds else ""
    if rounds <= 1:
        return _("this round") if effect.when == "at_once" else _("next round")
    return ngettext("for %(count)s round", "for %(count)s rounds", rounds) % {"count": rounds}
