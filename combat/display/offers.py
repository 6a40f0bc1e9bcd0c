"""The posts beside the round's form. A resolved round's comes first, whatever the draft holds."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.display.posts import Parts, Posts
from combat.drafting.readiness import Readiness
from combat.models import Round
from combat.models.selectors import RecentRounds, recent_rounds


@dataclass(frozen=True)
class Offer:
    key: str
    title: str
    write: Callable[[], Parts]
    is_folded: bool = False
    resolved: Round | None = None
    newest: Round | None = None  # if later rounds wait to be posted too
    stamp: Hashable = None  # under which the page may keep the post
    is_put_off: bool = False  # the next answer brings its text

    @cached_property
    def parts(self) -> Parts:
        return self.write()

    @property
    def name(self) -> str:
        return self.resolved.name if self.resolved else self.key

    @property
    def framing(self) -> Hashable:
        """What the page shows around the post."""
        return self.is_folded, self.is_put_off, self.is_posted, self.newest and self.newest.name

    @property
    def is_posted(self) -> bool:
        return bool(self.resolved and self.resolved.posted)

    @property
    def copy_label(self) -> str:
        """The next round can take this one's place, so the button says which it copies."""
        if not self.resolved:
            return ""
        return _("Copy round %(number)s") % {"number": self.resolved.number}


def offers(posts: Posts, readiness: Readiness, recent: RecentRounds | None = None) -> list[Offer]:
    """`recent` is given if the rounds have been read already."""
    preview, encounter = readiness.preview, readiness.encounter
    if preview.draft.number <= encounter.round_count:
        return [_preview(posts, readiness)] if preview.is_ready else []
    recent = recent or recent_rounds(encounter, 1)
    first = _result(posts, recent) if recent.latest else None
    if encounter.finished or not preview.draft.touched:
        first = first or _opening(posts, is_folded=False)
    listed = [first] if first else []
    if encounter.finished:
        return listed
    opening = [] if first else [_opening(posts, is_folded=True)]
    if preview.draft.touched and preview.is_ready and not readiness.undeclared:
        return [*listed, _preview(posts, readiness), *opening]
    # While a round waits to be posted, its Copy button is the only one in view.
    is_folded = not preview.draft.touched or bool(
        first and first.resolved and not first.resolved.posted
    )
    title = _("Post: who must roll what")
    write, stamp = partial(posts.request, readiness), posts.request_stamp(readiness)
    request = Offer("request", title, write, is_folded, stamp=stamp)
    return [*listed, request, *opening]


def _opening(posts: Posts, *, is_folded: bool) -> Offer:
    title = _("The opening post")
    return Offer("opening", title, posts.opening, is_folded, stamp=posts.opening_stamp())


def _result(posts: Posts, recent: RecentRounds) -> Offer:
    """The oldest round that is not on the forum, or else the last one."""
    last = recent.latest[0]
    shown = recent.oldest_unposted or last
    title = _("The post for round %(number)s") % {"number": shown.number}
    newest = last if last.number > shown.number and not last.posted else None
    write, stamp = partial(posts.resolved, shown), posts.resolved_stamp(shown)
    return Offer("result", title, write, resolved=shown, newest=newest, stamp=stamp)


def _preview(posts: Posts, readiness: Readiness) -> Offer:
    preview = readiness.preview
    title = _("How round %(number)s would read") % {"number": preview.draft.number}
    return Offer("preview", title, partial(posts.preview, preview.told, preview.words))
