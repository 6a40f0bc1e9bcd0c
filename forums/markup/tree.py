"""A post as a small tree, which each dialect writes in its own way and the preview draws."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Words:
    """Our own wording and arithmetic."""

    text: str


@dataclass(frozen=True, slots=True)
class UserText:
    """A name or any other line that a user typed. It stays literal in every dialect."""

    text: str


@dataclass(frozen=True, slots=True)
class Bold:
    content: "Inlines"


@dataclass(frozen=True, slots=True)
class Italic:
    content: "Inlines"


@dataclass(frozen=True, slots=True)
class Coloured:
    colour: str  # as #rrggbb
    content: "Inlines"


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    content: "Inlines"


@dataclass(frozen=True, slots=True)
class Bar:
    value: int
    maximum: int


Inline: TypeAlias = Words | UserText | Bold | Italic | Coloured | Link | Bar
Inlines: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    content: Inlines


@dataclass(frozen=True, slots=True)
class Line:
    """One line of text; with no content, a blank line."""

    content: Inlines = ()


@dataclass(frozen=True, slots=True)
class Table:
    header: tuple[Inlines, ...]
    rows: tuple[tuple[Inlines, ...], ...]


@dataclass(frozen=True, slots=True)
class Spoiler:
    title: str
    content: "Post"


@dataclass(frozen=True, slots=True)
class Prose:
    """The GM's own words: the one place where markup passes."""

    source: str


@dataclass(frozen=True, slots=True)
class Image:
    url: str


@dataclass(frozen=True, slots=True)
class Divider:
    pass


Block: TypeAlias = Heading | Line | Table | Spoiler | Prose | Image | Divider
Post: TypeAlias = tuple[Block, ...]
Filling: TypeAlias = str | int | Inline | Inlines

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def fill(template: str, /, **fillings: Filling) -> Inlines:
    """Put values in a translated template's `%(name)s` places. A bare string is a user's text."""
    content: list[Inline] = []
    for piece in _pieces(template):
        content += inlines(fillings[piece]) if isinstance(piece, str) else (piece,)
    return tuple(content)


@lru_cache(maxsize=512)
def _pieces(template: str) -> tuple[Words | str, ...]:
    """A template's words, and between them the names of its places."""
    return tuple(
        piece if position % 2 else Words(piece.replace("%%", "%"))
        for position, piece in enumerate(_PLACEHOLDER.split(template))
        if piece
    )


def inlines(filling: Filling) -> Inlines:
    if isinstance(filling, tuple):
        return filling
    if isinstance(filling, str):
        return (UserText(filling),)
    return (Words(str(filling)),) if isinstance(filling, int) else (filling,)


def joined(separator: str, parts: Iterable[Filling]) -> Inlines:
    """The parts that are not empty, with our separator between them."""
    content: list[Inline] = []
    between = Words(separator)
    for part in parts:
        if part or part == 0:
            content += (between, *inlines(part)) if content else inlines(part)
    return tuple(content)
