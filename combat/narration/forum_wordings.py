"""What a forum's GMs have written in place of the stock wordings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.records import Json, Label, Record
from forums.wordings.placeholders import MAX_WORDING

MAX_WORDINGS = 20  # of one outcome
# The forum's row is read for every page, so its wordings together are limited too.
MAX_LETTERS = 40_000

Key = Annotated[str, Field(max_length=500)]
Wordings = Annotated[
    tuple[Annotated[str, Field(max_length=MAX_WORDING)], ...], Field(max_length=MAX_WORDINGS)
]


@dataclass(frozen=True, kw_only=True)
class StoredWordings(Record):
    """The shape of `Forum.wordings`."""

    # By `shelf_of`, then by outcome.
    own: Mapping[Label, Mapping[Key, Wordings]] = field(default_factory=dict)
    # An outcome of a defined system keeps the key that it had first, whatever it is called since.
    keys: Mapping[Key, Key] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for shelf in self.own.values():
            if sum(len(each) for wordings in shelf.values() for each in wordings) > MAX_LETTERS:
                cause = _("A forum's wordings together are at most %(limit)s characters long.")
                raise Refusal(cause % {"limit": MAX_LETTERS})


def shelf_of(system: str, language: str) -> str:
    """A forum that changes its system or its language keeps what it wrote for the other."""
    return f"{system}/{language}"


@dataclass(frozen=True)
class ForumWordings:
    """Those for one system in one language."""

    own: Mapping[str, Sequence[str]] = field(default_factory=dict)
    keys: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def on(cls, stored: Json, system: str, language: str) -> "ForumWordings":
        return cls(
            stored.get("own", {}).get(shelf_of(system, language), {}), stored.get("keys", {})
        )

    def key_of(self, outcome: str) -> str:
        return self.keys.get(outcome, outcome)

    def of(self, outcome: str) -> Sequence[str]:
        return self.own.get(self.key_of(outcome), ())
