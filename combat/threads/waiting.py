"""The posts that wait for the GM, read as if each had been pasted under its fighter's name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from combat.drafting.pasting import fighters_of
from combat.drafting.preview import RoundPreview
from combat.drafting.proposal import Paste, Proposal, paste_of, proposal_for
from combat.models import Encounter, ThreadPost
from combat.models.selectors import account_holders, thread_posts_to_show
from combat.threads.changes import ChangedPost
from combat.threads.players import KEY, Attribution, Players
from forums.dice.paste import shortened
from forums.dice.reading import PastedRoll, Reading
from forums.models import Forum

# Less this, a forum's number for a post puts it before all that are pasted.
_BEFORE_THE_PASTE = 10**12


def players_of(preview: RoundPreview) -> Players:
    accounts: dict[str, list[str]] = defaultdict(list)
    for fighter, each in account_holders(list(preview.encounter.participants.all())):
        accounts[fighter] += each.accounts
    return Players(fighters_of(preview), accounts)


class Waiting:
    """Make it before the fight is locked, because long posts can take seconds to read."""

    def __init__(self, encounter: Encounter) -> None:
        self.round = encounter.round_count + 1
        stored = thread_posts_to_show(encounter.pk, self.round) if encounter.thread_url else []
        self.changed = [ChangedPost(post, encounter.forum) for post in stored if post.is_taken]
        self.posts = [post for post in stored if not (post.is_taken or encounter.finished)]
        self._said = {post.number: _read(post, encounter.forum) for post in self.posts}

    def attributed(self, preview: RoundPreview, chosen: Mapping[str, str]) -> list[Attribution]:
        if not self.posts or preview.draft.number != self.round:
            return []
        return players_of(preview).attribute(self.posts, chosen)

    def proposal(
        self,
        preview: RoundPreview,
        posts: Sequence[Attribution],
        pasted: Paste,
        chosen: Mapping[str, str],
    ) -> Proposal:
        """Of these posts and the paste box together. A post that is in both counts once."""
        parts, shared = [], {}
        for each in (each for each in posts if each.fighters):
            author = " / ".join(preview.opening.by_id[it].name for it in sorted(each.fighters))
            parts.append(_signed(self._said[each.post.number], each.post, author))
            if len(each.fighters) > 1:
                shared[author] = set(each.fighters)
        if posts:
            parts.append(_without(pasted, {digest for it in parts for digest in _digests(it)}))
            is_undecided = any(each.question for each in posts)
            pasted = replace(_joined(parts), shared=shared, is_undecided=is_undecided)
        others = {key: it for key, it in chosen.items() if not key.startswith(KEY)}
        return proposal_for(preview, pasted, others)


def _read(post: ThreadPost, forum: Forum) -> Paste:
    """Each on its own, so that no text can pass for the start of another author's post."""
    author = post.author.replace('"', "").replace("]", "") or "?"
    said = paste_of(f'[quote="#p{post.number},{author}"]{post.text}[/quote]', forum)
    warnings = [each for each in said.rolls.warnings if each not in said.rolls.no_rolls]
    if post.edited_at and not said.rolls.no_rolls:
        warnings.append(f"{author}: " + _("The post was edited, perhaps after the roll."))
    return replace(said, rolls=replace(said.rolls, warnings=tuple(warnings)))


def _signed(said: Paste, post: ThreadPost, author: str) -> Paste:
    number, found = post.number - _BEFORE_THE_PASTE, said.rolls
    signed = {
        it.post: replace(it.post, number=number, author=author, account="")
        for it in (*found.rolls, *found.doubtful)
    }

    def sign(roll: PastedRoll) -> PastedRoll:
        is_own = roll.author == roll.post.author
        return replace(roll, post=signed[roll.post], author=author if is_own else roll.author)

    return Paste(
        Reading(tuple(map(sign, found.rolls)), tuple(map(sign, found.doubtful)), found.warnings),
        [replace(it, number=number, author=author, account="") for it in said.posts],
    )


def _joined(parts: Sequence[Paste]) -> Paste:
    rolls = Reading(
        tuple(roll for part in parts for roll in part.rolls.rolls),
        tuple(roll for part in parts for roll in part.rolls.doubtful),
        shortened([warning for part in parts for warning in part.rolls.warnings]),
    )
    return Paste(rolls, [post for part in parts for post in part.posts])


def _digests(said: Paste) -> set[str]:
    rolls = (*said.rolls.rolls, *said.rolls.doubtful)
    return {roll.post.digest for roll in rolls} | {post.digest for post in said.posts}


def _without(pasted: Paste, digests: set[str]) -> Paste:
    rolls, doubtful = (
        tuple(roll for roll in own if roll.post.digest not in digests)
        for own in (pasted.rolls.rolls, pasted.rolls.doubtful)
    )
    posts = [post for post in pasted.posts if post.digest not in digests]
    return Paste(Reading(rolls, doubtful, pasted.rolls.warnings), posts)
