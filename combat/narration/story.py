"""Reading a round's stored story."""

import re
from collections.abc import Callable, Iterator

from combat.rules.story import LastUsed
from forums.markup.tree import Inline, Inlines, UserText, Words
from forums.records import Json

MINUS = "−"


def last_used_in(story: Json) -> LastUsed:
    last_used: LastUsed = story.get("last_used", {})
    return last_used


def with_minus(text: str) -> str:
    """The plain style writes “-3” with a hyphen."""
    return re.sub(r"(?<= )-(?=\d)", MINUS, text)


def story_lines(story: Json, name: Callable[[str, str], Inlines]) -> list[Inlines]:
    """`name` draws a fighter's name."""
    return [
        tuple(
            node
            for part in line
            for node in (_text(part) if isinstance(part, str) else name(*part))
        )
        for line in story["lines"]
    ]


def _text(text: str) -> Iterator[Inline]:
    """All of it may be the GM's, but the minus is ours: some boards need a stand-in for it."""
    for position, piece in enumerate(text.split(MINUS)):
        if position:
            yield Words(MINUS)
        # A user's text is trimmed when it is written, so the spaces around it stand apart.
        before, words, after = piece.partition(piece.strip()) if piece.strip() else (piece, "", "")
        yield from (node for node in (Words(before), UserText(words), Words(after)) if node.text)
