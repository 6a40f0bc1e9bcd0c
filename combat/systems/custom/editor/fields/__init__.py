"""What a GM can type about each kind of thing, and the words that ask for it."""

from combat.systems.custom.editor.fields.base import Field
from combat.systems.custom.editor.fields.parts import PART_FIELDS
from combat.systems.custom.editor.fields.steps import ALONE, STEP_FIELDS, STEP_LABELS, WORDING

__all__ = ["ALONE", "FIELDS", "STEP_LABELS", "WORDING", "Field"]

FIELDS = PART_FIELDS | STEP_FIELDS
