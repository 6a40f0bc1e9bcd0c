"""Nested inlines flattened to runs of text, so that no tag is ever written inside itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from forums.markup import literal
from forums.markup.dialects import Feature
from forums.markup.palette import SPENT_COLOUR, health_colour
from forums.markup.style import Escaping
from forums.markup.tree import Bar, Bold, Coloured, Inlines, Italic, Link, UserText, Words

BLOCKS, STROKES = 10, 20  # in a bar. Strokes are narrow.

_COLOUR = re.compile(r"#[0-9a-f]{6}")
_STAND_INS = {"→": "->", "←": "<-", "−": "-", "×": "x", "≥": ">=", "≤": "<=", "½": "1/2"}
_SYMBOL = re.compile("|".join(_STAND_INS))


class Look(NamedTuple):
    """In the order in which the tags nest."""

    bold: bool = False
    italic: bool = False
    colour: str = ""
    url: str = ""


class Span(NamedTuple):
    text: str
    look: Look


PLAIN = Look()


def spans(
    content: Inlines, features: frozenset[Feature], escaping: Escaping, look: Look = PLAIN
) -> Iterator[Span]:
    for node in content:
        match node:
            case Words(text):
                if "symbols" not in features:
                    text = _SYMBOL.sub(lambda symbol: _STAND_INS[symbol[0]], text)
                yield Span(literal.our_words(text, escaping), look)
            case UserText(text):
                yield Span(literal.user_text(text, escaping), look)
            case Bar():
                yield from spans(_bar(node, blocks="symbols" in features), features, escaping, look)
            case _:
                inner = _restyled(look, node, features)
                if not isinstance(node, Link) or not inner.url:
                    yield from spans(node.content, features, escaping, inner)
                elif not _has_label(node):
                    yield Span(inner.url, inner)
                elif "link" in features:
                    yield from spans(node.content, features, escaping, inner)
                else:
                    yield from spans((*node.content, Words(": ")), features, escaping, look)
                    yield Span(inner.url, inner)


def plain_text(content: Inlines) -> str:
    """The words alone, unescaped: for a page title or the value of a placeholder."""
    return "".join(
        node.text if isinstance(node, Words | UserText) else plain_text(node.content)
        for node in content
        if not isinstance(node, Bar)
    )


def _restyled(
    look: Look, node: Bold | Italic | Coloured | Link, features: frozenset[Feature]
) -> Look:
    bold, italic, colour, url = look
    match node:
        case Bold():
            bold = "bold" in features
        case Italic():
            italic = "italic" in features
        case Coloured() if "colour" in features and _COLOUR.fullmatch(node.colour.lower()):
            colour = node.colour.lower()
        case Link():
            url = literal.address(node.url)
    return Look(bold, italic, colour, url)


def _has_label(link: Link) -> bool:
    return literal.visible(plain_text(link.content)) not in {"", link.url}


def _bar(bar: Bar, *, blocks: bool) -> Inlines:
    """Its halves differ in sign as well as in colour, which a board or a reader may lack."""
    if bar.maximum <= 0:
        return ()
    cells = min(bar.maximum, BLOCKS) if blocks else STROKES
    filled = _filled(bar, cells)
    full, empty = "█░" if blocks else "|·"
    halves = (
        Coloured(health_colour(bar.value / bar.maximum), (Words(full * filled),)),
        Coloured(SPENT_COLOUR, (Words(empty * (cells - filled)),)),
    )
    return halves if blocks else (Bold(halves),)


def _filled(bar: Bar, cells: int) -> int:
    """Rounded so that it is empty only at nothing left, and full only at nothing lost."""
    if bar.value <= 0:
        return 0
    if bar.value >= bar.maximum:
        return cells
    return max(1, min(cells - 1, round(bar.value * cells / bar.maximum)))
