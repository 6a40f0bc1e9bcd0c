"""Find the rolls in pasted posts. Reading nothing is acceptable; a wrong face never is."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, pairwise

from forums.dice import labels
from forums.dice.cleaning import PIPS, clean, words_of
from forums.dice.posts import PostText, split_posts, without_mask
from forums.dice.quotes import OwnWords, PageQuote, PageQuotes, own_words
from forums.dice.readers import general, mybb, notes, sites, typed, unnamed
from forums.dice.readers.finds import TAKEN, Find, before
from forums.dice.reading import Form, PastedRoll, Post, Reading, about, describe
from forums.errors import Refusal
from forums.limits import MAX_PASTE_BYTES
from forums.phrases import gettext as _
from forums.text import one_line, search_key

_MOST_WARNINGS = 30
_LONGEST_LEAD = 5_000
_LONGEST_TAIL = 300
_LONGEST_CAPTION = 25
_DISTINCTIVE_WORDS = 3
_SIGN_OF_DICE = re.compile(f"[0-9'{PIPS}]")
_VERB = re.compile(r"roll(?:ed|s)|threw|выбрасывает", re.I)
_TAMPERED = re.compile(
    r"\b(?:roll|dice)\b[^\n]{0,40}\b(?:tampered|(?:was|been) (?:modified|altered|edited))"
    r"|\bброс[^\n]{0,40}поддела",
    re.I,
)


def read_paste(text: str, *, dice_key: int | None = None, purposes: Iterable[str] = ()) -> Reading:
    """Read one or several posts, as source or as page text. Refuses only an oversize paste.

    `purposes` are a forum's own names for its rolls, after which a bare number is a face too.
    """
    check_paste(text)
    text = clean(text)
    rolls: list[PastedRoll] = []
    warnings: list[str] = []
    page_quotes = PageQuotes()
    seen: set[str] = set()
    finds_in = partial(_finds, dice_key=dice_key, jotted=notes.notes_with(frozenset(purposes)))
    sources = split_posts(text, has_rolls=lambda words: bool(finds_in(words)))
    for number, source in enumerate(sources, start=1):
        written = own_words(source.text)
        mask, unmasked = without_mask(written.text)
        own = replace(written, text=unmasked) if unmasked is not written.text else written
        is_whole = source.author or source.text == text
        finds = list(typed.only_numbers(own.text)) if is_whole else []
        finds = finds or finds_in(own.text)
        quotes = page_quotes.find(own.text, source.author)
        kept = list(_unquoted(finds, own, quotes))
        post = _post(number, source, written.text, finds)
        if mask and (source.author or _are_together(finds)):
            post = replace(post, author=mask, account=source.author)
        found = list(_rolls(post, own.text, kept, quotes))
        if source.identity and post.digest in seen and found:
            warnings.append(about(post, _("This post is in the paste twice. It counts once.")))
            continue
        if found:
            seen.add(post.digest)
        rolls += found
        if len(kept) < len(finds) or any(find.groups for find in finds_in(own.quoted)):
            warnings.append(about(post, _("A quoted or struck-out roll was not counted.")))
        warnings += _warnings(post, own.text, kept, found)
    no_rolls = () if rolls else (_nothing_found(text),)
    return Reading(
        rolls=tuple(roll for roll in rolls if not roll.doubt),
        doubtful=tuple(roll for roll in rolls if roll.doubt),
        warnings=shortened([*warnings, *no_rolls]),
        no_rolls=no_rolls,
    )


def check_paste(text: str) -> None:
    # A browser sends every line end as two bytes.
    check_paste_size(len(text.encode(errors="replace")) - text.count("\r\n"))


def check_paste_size(size: int) -> None:
    if size > MAX_PASTE_BYTES:
        limit = MAX_PASTE_BYTES // 1024
        raise Refusal(_("A paste is at most %(limit)s KB.") % {"limit": limit})


def shortened(warnings: list[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(warnings))
    if len(distinct) <= _MOST_WARNINGS:
        return tuple(distinct)
    rest = _("More warnings not shown: %(count)s.") % {"count": len(distinct) - _MOST_WARNINGS}
    return (*distinct[:_MOST_WARNINGS], rest)


def _finds(text: str, dice_key: int | None, jotted: notes.Notes) -> list[Find]:
    """Run the readers from the strictest to the loosest, each on what the others left."""
    if not _SIGN_OF_DICE.search(text):
        return []
    readers: tuple[tuple[Callable[[str], Iterator[Find]], Form], ...] = (
        (sites.requests, Form.ROLLER),
        (partial(mybb.tags, dice_key=dice_key), Form.ROLLER),
        (mybb.page_text, Form.ROLLER),
        (sites.struck_out, Form.ROLLER),
        (sites.forumotion, Form.ROLLER),
        (sites.xenforo, Form.ROLLER),
        (sites.rpol, Form.ROLLER),
        (sites.orokos, Form.ROLLER),
        (sites.total_first, Form.ROLLER),
        (unnamed.pictures, Form.NOTATION),
        (unnamed.value_and_range, Form.NOTATION),
        (sites.faces_beside_dice, Form.NOTATION),
        (typed.die_named_after, Form.WORDS),
        (general.notation_and_result, Form.NOTATION),
        (typed.die_not_named, Form.WORDS),
        (jotted.worked_sums, Form.NOTE),
        (jotted.purposes_and_faces, Form.NOTE),
        (notes.names_and_faces, Form.NOTE),
    )
    finds: list[Find] = []
    for reader, form in readers:
        pieces, position = [], 0
        for find in reader(text):
            if find.start >= position:
                pieces += [text[position : find.start], TAKEN * (find.end - find.start)]
                position = find.end
                find.form = form
                finds.append(find)
        if pieces:
            text = "".join(pieces) + text[position:]
            if not _SIGN_OF_DICE.search(text):
                break
    return sorted(finds, key=lambda find: find.start)


def _unquoted(finds: list[Find], own: OwnWords, quotes: list[PageQuote]) -> Iterator[Find]:
    """Drop the finds that are surely quoted, and doubt those that may be."""
    starts = [quote.start for quote in quotes]
    endless = [quote.start for quote in quotes if quote.end is None]
    unsure_from = min([own.unsure_from, *endless])
    tampered = bool(finds) and _TAMPERED.search(own.text)
    for find in finds:
        index = bisect_right(starts, find.start) - 1
        quote = quotes[index] if index >= 0 else None
        if quote and quote.end and find.end <= quote.end:
            continue
        if (
            quote
            and quote.end
            and not own.text[quote.start : min(find.start, quote.start + 4)].strip()
        ):
            # Only the roller's stock words were repeated, which shows nothing.
            unsure_from = min(unsure_from, find.start)
        lead, roll = before(own.text, find.start, 200), own.text[find.start : find.end]
        repeats = quote and quote.rest.strip() and quote.may_go_on(lead, roll)
        if repeats or not own.unsure_until <= find.start < unsure_from:
            yield replace(find, doubt=_("It may be part of a quote."))
        elif tampered:
            yield replace(find, doubt=_("The forum warns that a roll in this post was changed."))
        else:
            yield find


def _are_together(finds: list[Find]) -> bool:
    """Rolls with a story between them may be of two posts, if no header tells."""
    return all(second.start - first.end <= _LONGEST_CAPTION for first, second in pairwise(finds))


def _post(number: int, source: PostText, text: str, finds: list[Find]) -> Post:
    ends = [0, *(find.end for find in finds)]
    prose = " ".join(text[end : find.start] for end, find in zip(ends, finds, strict=False))
    # What follows the last roll (a rating, a signature, an edit mark) changes between copies.
    told = [source.identity] if source.identity else [source.stamp, *words_of(text[: ends[-1]])]
    digest = hashlib.sha256(" ".join([search_key(source.author), *told]).encode()).hexdigest()
    distinctive = bool(source.identity or source.stamp) or len(prose.split()) >= _DISTINCTIVE_WORDS
    return Post(number, source.author, digest[:32], distinctive, source.edited)


def _rolls(
    post: Post, text: str, finds: list[Find], quotes: list[PageQuote]
) -> Iterator[PastedRoll]:
    quote_ends = [quote.end for quote in quotes if quote.end]
    position, places, is_in_order = 0, count(), True
    for index, find in enumerate(finds, start=1):
        quoted = bisect_right(quote_ends, find.start)
        position = max(
            position, quote_ends[quoted - 1] if quoted else 0, find.start - _LONGEST_LEAD
        )
        lead = text[position : find.start]
        limit = finds[index].start if index < len(finds) else len(text)
        after, position = labels.label_after(text, find.end, limit)
        if not find.groups:
            is_in_order = is_in_order and not find.problem
            continue
        verb = _VERB.match(text, find.start)
        named = lead + verb[0] if verb else lead
        author, label = find.author or post.author, ""
        if named.strip() or find.label or after:
            author = find.author or labels.roller_named(named) or post.author
            label = labels.joined(labels.label_before(named), find.label, after)
        for dice in find.groups:
            yield PastedRoll(
                **vars(dice),
                post=post,
                author=author,
                label=label,
                lead=lead,
                doubt=find.doubt,
                place=next(places),
                is_in_order=is_in_order,
                form=find.form,
                reason=find.label,
                after=after,
                tail=text[position : min(limit, position + _LONGEST_TAIL)],
            )
            lead = ""
        is_in_order = is_in_order and not find.doubt


def _warnings(post: Post, text: str, finds: list[Find], rolls: list[PastedRoll]) -> Iterator[str]:
    if post.edited and rolls:
        yield about(post, _("The post was edited, perhaps after the roll."))
    for find in finds:
        if find.problem:
            excerpt = one_line(text[find.start : min(find.end, find.start + 60)])
            values = {"text": excerpt, "reason": find.problem}
            yield about(post, _("“%(text)s” was not counted. %(reason)s") % values)
    for roll in rolls:
        if roll.doubt:
            values = {"roll": describe(roll), "reason": roll.doubt}
            yield about(post, _("Check the roll “%(roll)s”. %(reason)s") % values)


def _nothing_found(text: str) -> str:
    if "🎲" in text:
        return _("No rolls were found. A copied dice emoji has no value, so type it by hand.")
    return _("No rolls were found. Paste the whole post, or type the faces by hand.")
