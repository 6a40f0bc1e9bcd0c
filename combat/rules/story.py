"""A round's finished sentences. They are stored with it, so that its post never changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from pydantic import Field

from forums.records import Count, Json, Label, Record, shaped_as

Text = Annotated[str, Field(max_length=20_000)]
# Text, or a fighter and their name as the sentence has it.
Part: TypeAlias = Text | tuple[Label, Text]
# For each outcome, the position of the wording that the fight used last. `Turns` keeps it.
LastUsed: TypeAlias = Mapping[Text, Count]


@dataclass(frozen=True, kw_only=True)
class Story(Record):
    """The shape of `Round.story`, which is empty for a round in the plain style."""

    lines: tuple[tuple[Part, ...], ...]
    language: Label
    last_used: LastUsed = field(default_factory=dict)
    hidden: tuple[Label, ...] = ()  # whose numbers it kept back
    fates: Mapping[Label, Label] = field(default_factory=dict)  # by fighter: «погибла», «сбежал»


StoredStory = Annotated[Json, shaped_as(Story)]
