"""A declaration in words, for those who see it but cannot change it."""

from collections.abc import Iterable, Mapping

from django.utils.translation import gettext as _

from combat.drafting.controls import Control, Questions
from forums.phrases import Phrase
from forums.text import uncapitalised


def players_controls(ask: Questions) -> list[Control]:
    return [control for control in ask.controls if control.place in {"open", "folded"}]


def in_words(controls: Iterable[Control], wording: Mapping[str, Phrase]) -> str:
    """“attack, target — Рюга, agility +2”"""
    said = (_said(control, wording) for control in controls if control.value)
    return ", ".join(said) or _("fights on")


def _said(control: Control, wording: Mapping[str, Phrase]) -> str:
    label = uncapitalised(str(control.label))
    answer = control.options.get(control.value, control.value)
    if control.question in wording:
        return str(wording[control.question]) % {"label": label, "answer": answer}
    if control.kind == "buttons":
        return uncapitalised(str(answer))
    return label if control.kind == "flag" else f"{label} — {answer}"
