from dataclasses import dataclass, replace
from typing import Literal

from forums.phrases import Phrase

Type = Literal[
    "name",  # changing it rewrites what refers to it
    "word",
    "text",
    "whole",
    "formula",
    "range",
    "flag",
    "select",
    "radio",
    "reference",  # to a thing of the list `of`, by its uid
    "condition",  # a name, which may be a new one
    "cell",  # a formula, in `gives` or `cost`
    "scratch",  # it waits for a button
]


@dataclass(frozen=True)
class Field:
    key: str  # "limit-rounds" lies inside "limit"
    type: Type
    label: Phrase
    example: Phrase = ""  # what the empty field shows
    help: Phrase = ""
    choices: tuple[tuple[str, Phrase], ...] = ()  # the first is the format's default
    of: str = ""  # a reference's list, or the name that a cell is for
    is_required: bool = False
    group: str = "main"  # "rare" is folded away


def rare(field: Field) -> Field:
    return replace(field, group="rare")
