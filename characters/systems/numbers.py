"""The numbers of a sheet that a roll outside fights can use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from forums.phrases import Phrase


@dataclass(frozen=True, kw_only=True)
class SheetNumber:
    key: str
    name: Phrase
    read: Callable[[Any], int]  # of the sheet as it would enter a fight
    usual: int = 0  # an ordinary character's, for showing chances
    is_die: bool = False  # It is the sides of a die, which a formula rolls by naming it.
    scale: int = 1  # how much of it is worth 1 on a d20
