"""The part of a fight file that no fingerprint covers, and that changes no result."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from combat.rules.story import StoredStory
from forums.errors import refusals_at
from forums.limits import MAX_ROUNDS
from forums.records import Json, Moment, Name, Record, Remark, load

Words = Annotated[str, Field(max_length=20_000)]


@dataclass(frozen=True, kw_only=True)
class About(Record):
    title: Remark = ""
    words: Annotated[tuple[Words, ...], Field(max_length=MAX_ROUNDS + 1)] = ()  # by round
    resolved_at: Annotated[tuple[Moment, ...], Field(max_length=MAX_ROUNDS + 1)] = ()  # by round
    stories: Annotated[tuple[StoredStory, ...], Field(max_length=MAX_ROUNDS + 1)] = ()  # by round
    rolled_at: tuple[Moment, ...] = ()  # by the roll's number
    hidden: tuple[Name, ...] | None = None  # if it is not said, those whose sheets say so


def about_of(document: Json) -> About:
    with refusals_at("about"):
        return load(About, document.get("about", {}))
