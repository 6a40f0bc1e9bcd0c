"""A round's finished sentences. They are stored with it, so that its post never changes."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from pydantic import Field

from forums.markup.tree import Inline, Inlines, UserText, Words
from forums.records import Count, Json, Label, Record

MINUS = "−"

Text = Annotated[str, Field(max_length=20_000)]
# Text, or a fighter and their name as the sentence has it.
Part: TypeAlias = Text | tuple[Label, Text]
# For each outcome, the position of the wording that the fight used last.
LastUsed: TypeAlias = Mapping[Text, Count]


@dataclass(frozen=True, kw_only=True)
class Story(Record):
    """The shape of `Round.story`, which is empty for a round in the plain style."""

    lines: tuple[tuple[Part, ...], ...]
    language: Label
    last_used: LastUsed = field(default_factory=dict)
    hidden: tuple[Label, ...] = ()  # whose numbers it kept back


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
