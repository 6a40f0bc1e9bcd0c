"""Keeping what the forum gave: new posts, the GM's own, and changes to those that were taken."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import Max, Q
from django.utils.translation import gettext as _

from combat.drafting.preview import RoundPreview
from combat.drafting.proposal import Proposal
from combat.models import Encounter, Participant, ThreadPost, selectors
from combat.rules.fingerprint import chained, shown
from combat.services.locking import encounter_announce, round_changed
from combat.threads.asking import Answer, addresses_of, last_resolved_at
from combat.threads.players import Attribution, Players
from combat.threads.sorting import Start, fingerprints_in
from combat.threads.waiting import players_of
from forums.errors import Refusal
from forums.limits import MAX_PASTE_BYTES
from forums.text import search_key

MOST_WAITING = 120
MOST_ACCOUNTS = 10  # of one fighter


def thread_read(*, preview: RoundPreview, answer: Answer) -> str:
    """The new posts take the place of those that were waiting. Returns what to tell the GM."""
    encounter, number = preview.encounter, preview.draft.number
    if answer.refusal:
        raise Refusal(f"{answer.refusal} " + _("You can paste the posts instead."))
    if answer.addresses != addresses_of(encounter):
        raise Refusal(_("The link to the thread has just been changed. Read the posts again."))
    players = players_of(preview)
    marks = _marks(encounter, answer.posts)
    own = _by_gm(encounter, [post for post in answer.posts if post.number in marks], players)
    news = _mark_posted(encounter, own, marks)
    _notice_changes(encounter, answer)

    thread_posts_clear(encounter=encounter, number=number)
    start = _start(encounter, own, marks)
    new = _new_posts(encounter, answer, start, players)
    gms = {post.account for post in own}
    for post in new:
        post.round = number
        # A GM who plays an NPC also posts reminders, with examples of declarations in them.
        is_in_character = players.of(post) and (post.mask or post.in_dice_thread)
        if post.number in marks or (post.account in gms and not is_in_character):
            post.doubt = ThreadPost.Doubt.GM
    kept = _latest_that_fit(new)
    ThreadPost.objects.bulk_create(kept)
    encounter_announce(encounter=encounter)

    oldest = (post for post in answer.posts if post.number == answer.oldest[post.thread])
    is_cut = any(
        post.posted_at > start.moment and post.number > (start.announced or 0)
        for post in oldest
        if post.thread in answer.cut
    )
    if is_cut or len(kept) < len(new):
        news.append(_("Only the latest posts were read. If one is missing, paste it."))
    return " ".join([*news, *([] if kept else [_("There are no new posts.")])])


def require_waiting(encounter: Encounter, posts: Sequence[Attribution]) -> None:
    """They were loaded before the fight was locked, and a new reading replaces them."""
    stored = encounter.thread_posts.filter(is_taken=False, pk__in=[it.post.pk for it in posts])
    if posts and stored.count() < len(posts):
        raise round_changed()


def thread_posts_take(*, proposal: Proposal, posts: Sequence[Attribution]) -> None:
    """Those that gave the round nothing stop waiting, and come again with the next reading."""
    if not posts:
        return
    preview = proposal.preview
    encounter, number = preview.encounter, preview.draft.number
    for each in (each for each in posts if each.fighters & proposal.heard):
        stored = encounter.thread_posts.filter(pk=each.post.pk)
        stored.update(is_taken=True, fighters=sorted(each.fighters))
    thread_posts_clear(encounter=encounter, number=number)
    _remember(preview)


def thread_posts_clear(*, encounter: Encounter, number: int) -> None:
    encounter.thread_posts.filter(is_taken=False, round__lte=number).delete()


def thread_change_accept(*, encounter: Encounter, name: str) -> None:
    """`name` is of the change as the page showed it, so that a later one is not passed over."""
    for post in encounter.thread_posts.filter(needs_notice=True):
        if post.change_name == name:
            post.needs_notice = False
            post.save(update_fields=["needs_notice"])


def _marks(encounter: Encounter, posts: Sequence[ThreadPost]) -> dict[int, dict[str, int]]:
    """For each post that has any of this fight's fingerprints: those, with their rounds."""
    versions = encounter.rounds.values_list("fingerprint", "number")
    rounds = {shown(mark): number for mark, number in versions}
    rounds[shown(chained("", encounter.setup))] = 0
    found = ((post, fingerprints_in(post) & rounds.keys()) for post in posts)
    return {post.number: {mark: rounds[mark] for mark in own} for post, own in found if own}


def _by_gm(encounter: Encounter, posts: Sequence[ThreadPost], players: Players) -> list[ThreadPost]:
    """A fingerprint is public, so it proves nothing from a guest or from a player."""
    nicks = set(
        map(search_key, encounter.forum.memberships.values_list("user__username", flat=True))
    )
    npcs = {fighter for fighter, character in encounter.characters.items() if character.is_npc}
    return [
        post
        for post in posts
        if post.account and not post.in_dice_thread
        if search_key(post.author) in nicks or players.of(post) <= npcs
    ]


def _mark_posted(
    encounter: Encounter, own: Sequence[ThreadPost], marks: Mapping[int, Mapping[str, int]]
) -> list[str]:
    numbers = {number for post in own for number in marks[post.number].values()}
    found = []
    for stored in encounter.log.filter(Q(posted=False) | Q(post_url=""), number__in=numbers):
        posts = [post for post in own if shown(stored.fingerprint) in marks[post.number]]
        twins = encounter.rounds.filter(number=stored.number, fingerprint=stored.fingerprint)
        if twins.exclude(words=stored.words).exists():  # The fingerprint does not cover the words.
            posts = [post for post in posts if post.posted_at > stored.created_at]
        if posts:
            encounter.log.filter(pk=stored.pk).update(posted=True, post_url=posts[0].url)
            found.append(stored.number)
    told = _("The post for round %(number)s is on the forum.")
    return [told % {"number": number} for number in found[-3:]]


def _notice_changes(encounter: Encounter, answer: Answer) -> None:
    now = {post.number: post for post in answer.posts}
    for thread, first in answer.oldest.items():
        for post in encounter.thread_posts.filter(is_taken=True, thread=thread, number__gte=first):
            if post.number not in now:
                change, text = ThreadPost.Change.DELETED.value, ""
            elif now[post.number].text != post.text:
                change, text = ThreadPost.Change.EDITED.value, now[post.number].text
            else:
                change = text = ""
            if (change, text) != (post.change, post.changed_text):
                post.change, post.changed_text, post.needs_notice = change, text, bool(change)
                post.save(update_fields=["change", "changed_text", "needs_notice"])


def _start(
    encounter: Encounter, own: Sequence[ThreadPost], marks: Mapping[int, Mapping[str, int]]
) -> Start:
    last = encounter.round_count
    taken = encounter.thread_posts.filter(is_taken=True, round=last)
    last_taken = taken.aggregate(last=Max("number"))["last"]
    # The post of a version that was undone, and played again with new posts, comes before those.
    announced = (
        post.number
        for post in own
        if last in marks[post.number].values() and post.number > (last_taken or 0)
    )
    return Start(
        is_first_round=not last,
        moment=last_resolved_at(encounter),
        announced=next(announced, None),
        last_taken=last_taken,
    )


def _new_posts(
    encounter: Encounter, answer: Answer, start: Start, players: Players
) -> list[ThreadPost]:
    stored = ThreadPost.objects.filter(
        Q(encounter=encounter) | Q(encounter__forum=encounter.forum_id, is_taken=True),
        thread__in=answer.oldest,
        number__gte=answer.posts[0].number if answer.posts else 0,
    )
    spent = {start.announced, *stored.values_list("number", flat=True)}
    fresh = [pair for pair in start.new_among(answer.posts) if pair[0].number not in spent]
    writers = {post.account for post, _is_early in fresh if not post.in_dice_thread} - {""}
    busy_fighters, busy_accounts = _in_other_fights(encounter)
    new = []
    for post, is_early in fresh:
        post.doubt = ThreadPost.Doubt.EARLY if is_early else ""
        if post.in_dice_thread:
            fighters, links = players.known(post) | players.named(post), answer.links[post.number]
            if not (fighters or post.account in writers):
                continue
            if links and answer.story not in links:
                post.doubt = ThreadPost.Doubt.ELSEWHERE
            elif not links and (fighters & busy_fighters or post.account in busy_accounts):
                post.doubt = ThreadPost.Doubt.SHARED
        new.append(post)
    return new


def _in_other_fights(encounter: Encounter) -> tuple[set[str], set[str]]:
    """This fight's fighters who are in another running one, and the accounts that play there."""
    running = Participant.objects.filter(
        encounter__forum=encounter.forum_id, encounter__finished=False
    )
    others = list(running.exclude(encounter=encounter).values_list("character", "accounts"))
    characters = {character for character, _accounts in others}
    return (
        {fighter for fighter, each in encounter.characters.items() if each.pk in characters},
        {account for _character, accounts in others for account in accounts},
    )


def _latest_that_fit(posts: Sequence[ThreadPost]) -> list[ThreadPost]:
    kept, room = [], MAX_PASTE_BYTES
    for post in reversed(posts[-MOST_WAITING:]):
        room -= len(post.text.encode())
        if room < 0:
            break
        kept.append(post)
    return kept[::-1]


def _remember(preview: RoundPreview) -> None:
    """An account that was given a new fighter now plays those whom it had in this round."""
    encounter, players = preview.encounter, players_of(preview)
    posts = encounter.thread_posts.filter(is_taken=True, round=preview.draft.number)
    plays: dict[str, set[str]] = {}
    news = set()
    for post in posts.exclude(account=""):
        plays.setdefault(post.account, set()).update(post.fighters)
        if not players.known(post).issuperset(post.fighters):
            news.add(post.account)
    if news:
        _retell(encounter, {account: plays[account] for account in sorted(news)})


def _retell(encounter: Encounter, plays: Mapping[str, Collection[str]]) -> None:
    for fighter, each in selectors.account_holders(list(encounter.participants.all())):
        accounts = [it for it in each.accounts if it not in plays or fighter in plays[it]]
        if each.encounter_id == encounter.pk:
            accounts += [it for it in plays if fighter in plays[it] and it not in accounts]
        if accounts != each.accounts:
            each.accounts = accounts[-MOST_ACCOUNTS:]
            each.save(update_fields=["accounts"])
