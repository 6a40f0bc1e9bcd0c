"""Entries that a round could not keep, in words, so that whoever typed them can do so again."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from combat.drafting.controls import Control
from combat.drafting.preview import RoundPreview


def entries_in_words(preview: RoundPreview, entries: Mapping[str, str]) -> tuple[str, ...]:
    """“Онива, reaction: 3”. A text that has no label stays just as it was typed."""
    names = {fighter.id: fighter.name for fighter in preview.opening.fighters}
    said = {name: value for name, value in entries.items() if value.strip()}
    for field in preview.page_dice:
        if field.name in said:
            said[field.name] = f"{names[field.die.fighter]}, {field.label}: {said[field.name]}"
    for ask in preview.table.fighters:
        for control in ask.controls:
            if value := said.get(control.name):
                said[control.name] = control_in_words(ask.fighter.name, control, value)
    return tuple(said.values())


def control_in_words(owner: str, control: Control, value: str) -> str:
    answer = _("yes") if control.kind == "flag" else control.options.get(value, value)
    return f"{owner}, {str(control.label).lower()}: {answer}"
