"""What a page showed when its button was pressed, held against the draft on the server."""

from collections.abc import Mapping
from dataclasses import dataclass

from combat.drafting.dice import typed_face
from combat.drafting.preview import Worksheet
from combat.rules.fingerprint import chained


def layout_of(sheet: Worksheet) -> str:
    """A digest of what the page shows of a round and holds in no field."""
    order = [ask.prefix for ask in sheet.table.fighters]
    shown = {"version": sheet.encounter.version, "order": order, "sums": sheet.draft.sums}
    return chained("", shown)[:16]


@dataclass(frozen=True)
class Screen:
    fields: Mapping[str, str]
    # Empty for a plain form, which is drawn anew after each change and has its version checked.
    layout: str = ""

    def drifted_defaults(self, sheet: Worksheet) -> dict[str, str]:
        """Choices that nobody made, and whose default another choice has moved since."""
        return {
            control.name: self.fields[control.name]
            for control in sheet.table.controls
            if control.name not in sheet.draft.values
            and self.fields.get(control.name, control.value) != control.value
            and self.fields[control.name] in control.options
        }

    def shows(self, sheet: Worksheet) -> bool:
        """Whether the round would be resolved on just what was on this screen."""
        if self.layout and self.layout != layout_of(sheet):
            return False
        return (
            self._has(sheet, "words", sheet.words)
            and self._shows_declarations(sheet)
            and self._shows_dice(sheet)
        )

    def _shows_declarations(self, sheet: Worksheet) -> bool:
        for control in sheet.table.controls:
            # A question that had not reached the page yet may keep its default, but not a target.
            unseen = bool(self.layout) and control.name not in self.fields
            if unseen and (control.aims or control.value != control.default):
                return False
            if not (control.error or self._has(sheet, control.name, control.value)):
                return False
        return True

    def _shows_dice(self, sheet: Worksheet) -> bool:
        for field in sheet.die_fields:
            typed = self.fields.get(field.name, "").strip()
            if field.roll:
                if typed and typed_face(typed, field.die.sides) != field.roll.face:
                    return False
            elif typed != field.value and (self.layout or field.name in self.fields):
                return False
        return True

    def _has(self, sheet: Worksheet, name: str, value: str) -> bool:
        shown = self.fields.get(name, value).strip()
        # A plain form may answer a question that the same request takes the choice out of.
        stored = value if self.layout else sheet.draft.values.get(name, shown)
        return shown in {value.strip(), stored.strip()}
