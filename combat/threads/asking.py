"""Asking the forum for a fight's posts. It takes seconds, so the fight must not be locked."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Max, Min
from django.utils.translation import gettext as _

from combat.models import Encounter, ThreadPost
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_POST_LENGTH
from forums.models import User
from forums.threads.fetching import fetch_threads, thread_of


@dataclass(frozen=True)
class Answer:
    """What the forum gave, as unsaved rows in the order of posting, or why it gave nothing."""

    addresses: tuple[str, str]
    posts: list[ThreadPost] = field(default_factory=list)
    oldest: dict[int, int] = field(default_factory=dict)  # of each thread, the first post given
    cut: set[int] = field(default_factory=set)  # the threads that have earlier ones
    links: dict[int, frozenset[int]] = field(default_factory=dict)  # a post's, to threads
    story: int = 0  # the number of the fight's own thread
    refusal: str = ""


def addresses_of(encounter: Encounter) -> tuple[str, str]:
    return encounter.thread_url, encounter.dice_thread_url


def ask_forum(encounter: Encounter, user: User) -> Answer:
    try:
        return _ask(encounter, user)
    except Refusal as refusal:
        return Answer(addresses_of(encounter), refusal=str(refusal))


def last_resolved_at(encounter: Encounter) -> datetime:
    """A correction stores the round anew, which does not make the players' answers early."""
    versions = encounter.rounds.filter(number=encounter.round_count)
    undone = versions.filter(superseded_by__is_undo=True).aggregate(last=Max("pk", default=0))
    first = versions.filter(pk__gt=undone["last"]).aggregate(at=Min("created_at"))
    return first["at"] or encounter.created_at


def _ask(encounter: Encounter, user: User) -> Answer:
    if not encounter.thread_url:
        raise Refusal(_("This fight has no link to its thread."))
    story = thread_of(encounter.forum, encounter.thread_url)
    threads = {"": story}
    if encounter.dice_thread_url:
        with refusals_at(place := _("The dice thread")):
            dice = thread_of(encounter.forum, encounter.dice_thread_url)
        threads |= {place: dice} if dice.number != story.number else {}
    # Back to the posts of the last round, to see whether they have been edited.
    taken = encounter.thread_posts.filter(is_taken=True, round__gte=encounter.round_count)
    since = min([last_resolved_at(encounter), *taken.values_list("posted_at", flat=True)])
    answer = Answer(addresses_of(encounter), story=story.number)
    rows = {}
    for thread, fetched in zip(
        threads.values(), fetch_threads(threads, user=user, since=since), strict=True
    ):
        if fetched.posts:
            answer.oldest[thread.number] = fetched.posts[0].number
        if fetched.is_cut:
            answer.cut.add(thread.number)
        for post in fetched.posts:
            answer.links[post.number] = post.linked_threads
            rows[post.number] = ThreadPost(
                encounter_id=encounter.pk,
                thread=thread.number,
                number=post.number,
                in_dice_thread=thread is not story,
                url=post.url[:500],
                account=post.account,
                author=post.author,
                mask=post.mask,
                posted_at=post.posted_at,
                edited_at=post.edited_at,
                text=post.text[:MAX_POST_LENGTH],
            )
    answer.posts.extend(rows[number] for number in sorted(rows))
    return answer
