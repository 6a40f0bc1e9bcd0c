"""A coded system's optional part: how its forums move to a copy that they can edit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from characters.systems.values import SheetData


@dataclass(frozen=True, kw_only=True)
class Adapted:
    """Every name here is one that the copy's English definition has."""

    definition: str  # its name among the ready-made ones
    # For a sheet: each stat's number, each choice's option, and what is left of each carried pool.
    values: Callable[[SheetData[Any]], Mapping[str, int | str]]
    # What a sheet has and the copy has no place for.
    lost: Callable[[SheetData[Any]], list[str]] = lambda sheet_data: []
    # Catalogue entries become options. This is the stat or value that each of their numbers raises.
    gives: Mapping[str, str] = field(default_factory=dict)
