"""A thread and its posts, whatever the forum's engine."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal
from urllib.parse import parse_qs

from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.threads.hosts import Url

NUMBER = re.compile(r"[0-9]{1,12}")


@dataclass(frozen=True)
class Thread:
    engine: Literal["mybb", "phpbb"]
    number: int
    url: Url

    @classmethod
    def at(cls, url: Url) -> "Thread":
        query = parse_qs(url.query)
        if url.path.endswith("/viewtopic.php"):
            for key in ("id", "t"):
                if NUMBER.fullmatch(number := query.get(key, [""])[0]):
                    return cls("mybb" if key == "id" else "phpbb", int(number), url)
            raise Refusal(
                _("The link leads to one post. Open the thread by its title, and copy that link.")
            )
        raise Refusal(
            _(
                "Only threads of the mybb.ru family and of phpBB can be read. "
                "Their links have “viewtopic.php” in them."
            )
        )

    def beside(self, path: str, query: str = "") -> Url:
        """Another address in the folder that the forum is installed in."""
        return replace(self.url, path=f"{self.url.path.rpartition('/')[0]}/{path}", query=query)


@dataclass(frozen=True, kw_only=True)
class Post:
    number: int  # unique in the forum, and higher for a later post
    url: str
    account: str  # the forum's id of the author; empty for a guest
    author: str
    mask: str = ""  # a name that the author typed, which proves nothing
    posted_at: datetime
    edited_at: datetime | None = None
    text: str
    linked_threads: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Fetched:
    posts: list[Post]  # oldest first
    is_cut: bool  # whether the thread may have earlier posts that were not given
