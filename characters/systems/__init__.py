"""Each game system's side of a character sheet. `base.SheetSystem` is the interface."""

from typing import TYPE_CHECKING, Any

from forums.models import Forum

if TYPE_CHECKING:
    from characters.systems.base import SheetSystem


def sheet_system(forum: Forum) -> "SheetSystem[Any]":
    system: SheetSystem[Any] = forum.game_system.sheets
    return system
