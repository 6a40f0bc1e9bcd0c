"""What a page showed when its button was pressed, held against the draft on the server."""

from collections.abc import Mapping
from dataclasses import dataclass

from combat.drafting.dice import typed_face
from combat.drafting.preview import RoundPreview
from combat.rules.fingerprint import chained


def layout_of(preview: RoundPreview) -> str:
    """A digest of what the page shows of a round and holds in no field."""
    order = [ask.prefix for ask in preview.table.fighters]
    shown = {"version": preview.encounter.version, "order": order, "sums": preview.draft.sums}
    return chained("", shown)[:16]


@dataclass(frozen=True)
class Screen:
    fields: Mapping[str, str]
    # Empty for a plain form, which is drawn anew after each change and has its version checked.
    layout: str = ""

    def drifted_defaults(self, preview: RoundPreview) -> dict[str, str]:
        """Choices that nobody made, and whose default another choice has moved since."""
        return {
            control.name: self.fields[control.name]
            for control in preview.table.controls
            if control.name not in preview.draft.values
            and self.fields.get(control.name, control.value) != control.value
            and self.fields[control.name] in control.options
        }

    def shows(self, preview: RoundPreview) -> bool:
        """Whether the round would be resolved on just what was on this screen."""
        if self.layout and self.layout != layout_of(preview):
            return False
        return (
            self._has(preview, "words", preview.words)
            and self._shows_declarations(preview)
            and self._shows_dice(preview)
        )

    def _shows_declarations(self, preview: RoundPreview) -> bool:
        for control in preview.table.controls:
            # A question that had not reached the page yet may keep its default, but not a target.
            unseen = bool(self.layout) and control.name not in self.fields
            if unseen and (control.aims or control.value != control.default):
                return False
            if not (control.error or self._has(preview, control.name, control.value)):
                return False
        return True

    def _shows_dice(self, preview: RoundPreview) -> bool:
        for field in preview.die_fields:
            typed = self.fields.get(field.name, "").strip()
            if field.roll:
                if typed and typed_face(typed, field.die.sides) != field.roll.face:
                    return False
            elif typed != field.value and (self.layout or field.name in self.fields):
                return False
        return True

    def _has(self, preview: RoundPreview, name: str, value: str) -> bool:
        shown = self.fields.get(name, value).strip()
        # A plain form may answer a question that the same request takes the choice out of.
        stored = value if self.layout else preview.draft.values.get(name, shown)
        return shown in {value.strip(), stored.strip()}
