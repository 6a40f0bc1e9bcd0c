"""A declaration in words, for those who see it but cannot change it."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from combat.questions import Control, Questions


def players_controls(ask: Questions) -> list[Control]:
    return [control for control in ask.controls if control.place in {"open", "folded"}]


def in_words(controls: Iterable[Control]) -> str:
    said = []
    for control in controls:
        if control.kind == "flag" and control.value:
            said.append(str(control.label))
        elif control.kind == "buttons":
            said.append(str(control.options[control.value]))
        elif control.value:
            said.append(f"{control.label}: {control.options.get(control.value, control.value)}")
    return "; ".join(said) or _("fights on")
