"""A change to an extra field or a hidden pool, as a line of a character's history."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from characters.ledger.fields import ExtraField, Value
from characters.models import Change, Character
from characters.sheets.history import change_worded, line
from characters.systems.values import signed


def extra_changed(
    character: Character,
    field: ExtraField,
    old: Value,
    new: Value,
    *,
    author: str,
    reason: str,
    is_reversal: bool = False,
) -> list[Change]:
    """Unsaved. Each field has lines of its own, so that they can be hidden with it."""

    def words() -> list[str]:
        said = line(field.name, field.text(old), field.text(new))
        if isinstance(old, int) and isinstance(new, int):
            said += f" ({signed(new - old)})"
        return [_("Taken back"), said] if is_reversal else [said]

    is_secret = field.removed or not field.public
    changes = change_worded(character, words, author=author, reason=reason, private=is_secret)
    for change in changes:
        change.extra_field = field.key
    return changes


def secret_changed(
    character: Character,
    numbers: Sequence[tuple[str, int, int]],
    *,
    author: str,
    reason: str,
    is_reversal: bool,
) -> list[Change]:
    """Unsaved, and for GMs only. `numbers` has each one's name, and its old and new value."""

    def words() -> list[str]:
        said = [
            f"{line(name, str(old), str(new))} ({signed(new - old)})" for name, old, new in numbers
        ]
        return [_("Taken back"), *said] if is_reversal and said else said

    return change_worded(character, words, author=author, reason=reason, private=True)
