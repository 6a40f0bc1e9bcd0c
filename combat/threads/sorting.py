"""Of the posts that a forum gave: which are the GM's, and which came since the last round."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from combat.models import ThreadPost
from forums.text import search_key

# Before round 1, players have often posted by the time that the GM sets the fight up.
LOOKED_BACK = 10
ROLLED_AHEAD = timedelta(hours=1)  # of the post that a roll is for
_FINGERPRINT = re.compile(r"[0-9a-f]{4}(?:-[0-9a-f]{4}){3}")


def fingerprints_in(post: ThreadPost) -> set[str]:
    return set(_FINGERPRINT.findall(search_key(post.text)))


@dataclass(frozen=True, kw_only=True)
class Start:
    """Where a round's posts begin. A forum numbers the posts of all its threads in one row."""

    is_first_round: bool
    moment: datetime  # when the last round was resolved, or the fight set up
    announced: int | None  # the GM's post of that
    last_taken: int | None  # the latest post that the last round took

    def new_among(self, posts: Sequence[ThreadPost]) -> Iterator[tuple[ThreadPost, bool]]:
        """Each post that may be for this round, and whether it may be for the last one instead."""
        moment = self.moment.replace(microsecond=0)
        if self.announced is not None:
            for post in posts:
                if post.number > self.announced or post.posted_at > self.moment:
                    is_early = post.number < self.announced and not self.is_first_round
                    yield post, is_early
        elif self.is_first_round:
            yield from ((post, False) for post in _opening(posts, moment))
        else:
            for post in posts:
                is_late = self.last_taken is not None and post.number > self.last_taken
                if is_late or post.posted_at >= moment:
                    yield post, post.posted_at < moment


def _opening(posts: Sequence[ThreadPost], moment: datetime) -> Collection[ThreadPost]:
    """What came after the fight was set up, and each other author's last word before it."""
    story = [post for post in posts if not post.in_dice_thread]
    latest = {post.account or post.author: post.number for post in story[-LOOKED_BACK:]}
    kept = {p.number: p for p in story if p.posted_at >= moment or p.number in latest.values()}
    since = min([moment, *(post.posted_at for post in kept.values())]) - ROLLED_AHEAD
    return [p for p in posts if p.number in kept or (p.in_dice_thread and p.posted_at >= since)]
