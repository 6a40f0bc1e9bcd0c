"""What has become of a post since it was taken."""

from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice

from combat.drafting.pasting import reading_of
from combat.models import ThreadPost
from forums.dice.reading import describe
from forums.models import Forum

_MOST_LINES = 500  # The rest of a post is compared as one line.
_MOST_ROLLS = 20


@dataclass(frozen=True)
class ChangedPost:
    post: ThreadPost
    forum: Forum

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Those that went, each with "-", and those that came, with "+"."""
        old, new = (
            [line for line in text.split("\n", _MOST_LINES) if line]
            for text in (self.post.text, self.post.changed_text)
        )
        lines = islice(unified_diff(old, new, n=0), 2, None)
        return [(line[0], line[1:]) for line in lines if line[0] in "-+"]

    @property
    def dice(self) -> tuple[str, str] | None:
        """As they were and as they are, if they differ. Nobody can read a dice tag by eye."""
        old, new = (
            [describe(roll) for roll in reading_of(text, self.forum).rolls]
            for text in (self.post.text, self.post.changed_text)
        )
        return None if old == new else ("; ".join(old[:_MOST_ROLLS]), "; ".join(new[:_MOST_ROLLS]))
