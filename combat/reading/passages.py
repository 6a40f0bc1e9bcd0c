"""Split a paste into posts, and a post into the story and what is said out of character."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate, pairwise

from forums.dice.cleaning import clean, words_of
from forums.dice.paste import check_paste
from forums.dice.posts import PostText, split_posts, without_mask
from forums.dice.quotes import PageQuotes, own_words
from forums.text import search_key

# Cleaning drops a spoiler's tags, so its edges are first marked with private characters.
_ASIDE, _MARKED, _STORY, _END = "\ue000", "\ue001", "\ue002", "\ue003"
_EDGES = re.compile("([\ue000-\ue003])")
_BLOCK = re.compile(
    r"\[(?P<end>/)?(?P<tag>spoiler|hide|ooc|off|offtop|offtopic)(?:=(?P<title>[^\[\]\n]{0,300}))?\]",
    re.I,
)
_MARK = (
    r"(?:оф{1,3}(?:топ(?:ик)?)?|оо[сc]|ooc|o\.o\.c\.?|off(?:-?top(?:ic)?)?|вне ?игры"
    r"|вне ?рол\w{1,5}|нон-?рп|нрп|out of character|declaration|механика|mechanics"
    r"|(?:моя )?заявка(?: на (?:этот )?(?:[0-9]{1,3} )?(?:ход|раунд)(?: [0-9]{1,3})?)?"
    r"|ooc notes?|тех(?:\. ?|ническая | )?часть"
    r"|(?:для )?(?:гм|мастер)[ау]|(?:to|for) (?:the )?gm)"
)
_TITLE = re.compile(rf"\b(?:{_MARK}|действи[ея]|actions?|ход|бой|turn)\b", re.I)
_NOT_THIS_ROUND = re.compile(
    r"прошл|предыдущ|анкет|стат|характерист|инвентар|техники|при[её]мы|способност|правил|сон|флэшбек"
    r"|воспомин|мысл|thought"
    r"|previous|last|sheet|stats|inventory|techniques|moves|abilities|rules|flashback",
    re.I,
)
_MARKER = re.compile(
    rf"(?:(?:\A[-—*#/\[ ]{{0,3}}|(?<=[.!?…\]] )){_MARK}(?: ?[:.,\]—-]|\Z)"
    r"|\A(?:(?:(?:мой )?ход|итого?|кратко|вкратце|summary|tl;?dr) ?:|p\.? ?s\.|п\.? ?с\.|з\.?ы[.:])"
    r"|\A(?:оф{2}(?:топ)?|оо[сc]|ooc) |(?<= )(?:оф{2}(?:топ)?|оо[сc]|ooc) ?:|(?<![:/\w])//+)",
    re.I,
)
_BRACKETS = re.compile(
    r"\(\((?P<double>(?>(?:[^()\n]++|\([^()\n]*+\)|\)(?!\)))+))(?:\)\)|\Z)"
    r"|\((?P<round>[^()\n]{1,400})\)|\{(?P<curly>[^{}\n]{1,400})\}"
    r"|\[(?!/|\*|(?:dice|roll|img|quote|hr|list|video|audio)\b)(?P<square>[^\[\]\n=]{1,400})\]",
    re.I,
)
_SPEECH = re.compile(r"[—\"]|- ")
_ROLLER_LINE = re.compile(r"игрок кинул|результаты? броск|причина броска", re.I)
_DISTINCTIVE_WORDS = 12
# Of a longer post only the start and the end are read, which is where a declaration stands.
MOST_LINES, LONGEST_LINE, LONGEST_PASSAGE = 60, 4_000, 600


class Tone(IntEnum):
    SPEECH = 0
    STORY = 1
    ASIDE = 2  # in brackets or under a spoiler
    MARKED = 3  # «офф:», «заявка:»


@dataclass(frozen=True)
class Passage:
    text: str
    tone: Tone
    opens_line: bool = True
    may_be_quoted: bool = False
    follows_gap: bool = False  # an empty line


@dataclass(frozen=True)
class PlayerPost:
    number: int
    author: str
    account: str  # who posted it, when the author is a mask
    digest: str
    is_distinctive: bool  # whether an equal post is this one again, and not an honest repeat
    passages: tuple[Passage, ...]


def posts_in(text: str) -> list[PlayerPost]:
    """Refuses only an oversize paste."""
    check_paste(text)
    text = clean(_BLOCK.sub(_edge, _EDGES.sub("", text)))
    quotes = PageQuotes()
    sources = split_posts(text, has_rolls=lambda words: "[dice" in words)
    posts = (_post(number, source, quotes) for number, source in enumerate(sources, start=1))
    return list({post.digest: post for post in posts}.values())


def likeliest(passages: Sequence[Passage], letters: int) -> list[Passage]:
    """Those that fit in so many letters: the plainest out of character first, then the latest."""
    places = sorted(range(len(passages)), key=lambda at: (passages[at].tone, at), reverse=True)
    lengths = accumulate(len(passages[at].text) for at in places)
    kept = (at for at, length in zip(places, lengths, strict=True) if length <= letters)
    return [passages[at] for at in sorted(kept)]


def _edge(tag: re.Match[str]) -> str:
    title = tag["title"] or ""
    if tag["end"]:
        return _END
    if _NOT_THIS_ROUND.search(title):
        return _STORY
    return _MARKED if tag["tag"].lower().startswith("o") or _TITLE.search(title) else _ASIDE


def _post(number: int, source: PostText, page_quotes: PageQuotes) -> PlayerPost:
    own = own_words(source.text)
    mask, text = without_mask(own.text)
    unsure_from, kept, position = own.unsure_from, [], own.unsure_until
    for quote in page_quotes.find(text, source.author):
        if quote.end is None:
            unsure_from = min(unsure_from, quote.start)
        elif position <= quote.start < unsure_from:
            kept.append(text[position : quote.start])
            position = quote.end
    unsure_from = max(unsure_from, position)
    passages = [
        *_passages(text[: own.unsure_until], may_be_quoted=True),
        *_passages("\n".join([*kept, text[position:unsure_from]])),
        *_passages(text[unsure_from:], may_be_quoted=True),
    ]
    if len(passages) > MOST_LINES:
        passages[MOST_LINES // 3 : -2 * MOST_LINES // 3] = []
    words = words_of(text)
    told = ["declared", search_key(source.author), source.identity, source.stamp, *words]
    return PlayerPost(
        number=number,
        author=mask or source.author,
        account=source.author if mask else "",
        digest=hashlib.sha256(" ".join(told).encode()).hexdigest()[:32],
        is_distinctive=bool(source.identity or source.stamp) or len(words) >= _DISTINCTIVE_WORDS,
        passages=tuple(passages),
    )


def _passages(text: str, *, may_be_quoted: bool = False) -> Iterator[Passage]:
    tone = Tone.STORY
    for block in _EDGES.split(text):
        if _EDGES.fullmatch(block):
            tone = {_ASIDE: Tone.ASIDE, _MARKED: Tone.MARKED, _STORY: Tone.SPEECH}.get(
                block, Tone.STORY
            )
            continue
        is_headed = False  # by a line that has only the marker
        for above, line in pairwise(["-", *map(str.strip, block.split("\n"))]):
            is_headed = bool(line) and (is_headed or bool(_MARKER.fullmatch(line)))
            if line and not _ROLLER_LINE.match(line):
                parts = passages_of_line(line[-LONGEST_LINE:], Tone.MARKED if is_headed else tone)
                for place, (words, own_tone) in enumerate(parts):
                    yield Passage(words, own_tone, not place, may_be_quoted, not (above or place))


def passages_of_line(line: str, tone: Tone) -> list[tuple[str, Tone]]:
    """Of an overlong story only the end is read, and of an overlong aside nothing."""
    parts = [(words.strip(), own_tone) for words, own_tone in _parts(line, tone) if words.strip()]
    return [
        (words, own_tone) if len(words) <= LONGEST_PASSAGE else _cut(words, own_tone)
        for words, own_tone in parts
    ]


def _cut(words: str, tone: Tone) -> tuple[str, Tone]:
    return words[-LONGEST_PASSAGE:].partition(". ")[2], min(tone, Tone.STORY)


def _parts(line: str, tone: Tone) -> Iterator[tuple[str, Tone]]:
    if tone == Tone.SPEECH:
        yield line, tone
        return
    marker = _MARKER.search(_BRACKETS.sub(lambda inside: "_" * len(inside[0]), line))
    if marker and line.count('"', 0, marker.start()) % 2:
        marker = None
    before, after = (line[: marker.start()], line[marker.end() :]) if marker else (line, "")
    if tone == Tone.STORY:
        yield from _story(before)
    else:
        yield before, tone
    yield after, Tone.MARKED


def _story(line: str) -> Iterator[tuple[str, Tone]]:
    tone, position = Tone.SPEECH if _SPEECH.match(line) else Tone.STORY, 0
    for inside in _BRACKETS.finditer(line):
        words = inside[inside.lastgroup or 0].strip()
        marker = _MARKER.match(words)
        lead = line[position : inside.start()]
        # «Цель: Ива (если дотянусь)» is one thought.
        if not (marker or inside["double"]) and re.search(r"[^\W_] ?\Z", lead[-2:]) and ":" in lead:
            continue
        if words.lstrip("+-").isdigit():
            continue
        yield lead, tone
        position = inside.end()
        if marker and marker.end() == len(words):  # "[OOC] attack"
            yield line[position:], Tone.MARKED
            return
        is_marked = marker or inside["double"]
        yield words[marker.end() if marker else 0 :], Tone.MARKED if is_marked else Tone.ASIDE
    yield line[position:], tone
