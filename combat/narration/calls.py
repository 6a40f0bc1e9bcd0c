"""The line that ends a round's post by saying whose move it is."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

from combat.narration.narrator import BaseNarrator
from combat.rules.state import PAIR
from forums.markup.lists import listed
from forums.markup.tree import Inlines, fill
from forums.phrases import gettext as _
from forums.phrases import is_russian, pgettext

# For each fighter, its name and the instrumental case of that, which is empty if unknown.
Called: TypeAlias = Sequence[Sequence[str]]
MOST_CALLED = 8


def called_by(narrator: BaseNarrator[Any], unplayed: Collection[str] = ()) -> Called:
    """Those who move next. In a crowd, the NPCs go without saying."""
    awaited = narrator.awaited()
    if len(narrator.state.fighters) > PAIR:
        awaited = [each for each in awaited if each not in unplayed] or awaited
    if len(awaited) > MOST_CALLED:
        return []
    return [
        [name.form(short=True), name.form("ins", short=True) if name.is_known else ""]
        for name in map(narrator.who, awaited)
    ]


def whose_move(called: Called) -> Inlines:
    if not called:
        return fill(_("On to the next round."))
    names, declined = zip(*called, strict=True)
    if is_russian() and all(declined):
        return fill(_("Over to %(names)s."), names=listed(declined))
    template = (
        pgettext("one name, which is not declined", "Over to %(names)s.")
        if len(names) == 1
        else pgettext("several names, which are not declined", "Over to %(names)s.")
    )
    return fill(template, names=listed(names))
