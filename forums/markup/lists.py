"""“A, B and C”, in the active language."""

from collections.abc import Iterable

from forums.markup.spans import plain_text
from forums.markup.tree import Filling, Inlines, fill, joined
from forums.phrases import gettext as _


def listed(parts: Iterable[Filling]) -> Inlines:
    """The parts that are not empty."""
    *first, last = [part for part in parts if part] or [""]
    if not first:
        return joined("", [last])
    return fill(_("%(first)s and %(second)s"), first=joined(", ", first), second=last)


def listed_text(parts: Iterable[str]) -> str:
    return plain_text(listed(parts))
