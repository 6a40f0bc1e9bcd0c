"""Tell a post's own words from those that it quotes."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from forums.dice.cleaning import PIPS, words_of
from forums.text import search_key

_TAG = re.compile(
    r"\[(?P<closing>/)?(?P<name>quote|code|s)"
    r"(?P<about>=\"[^\"\n]{0,200}\"[^\]\n]{0,200}|[= ][^\]\n]{0,300})?\]",
    re.I,
)
_AUTHOR = re.compile(
    r"(?:=| (?:author|name)=)(?:[\"']?#p[0-9]+, ?)?"
    r"(?:\"(?P<double>[^\",]*)|'(?P<single>[^',]*)|(?P<bare>.*?)(?=[\",;]| \w+=|\Z))",
    re.I,
)
_POST_ID = re.compile(r"(?:#p|post: ?|post_id=|pid=['\"]?|#msg|;)([0-9]{1,12})", re.I)
_MARKDOWN = re.compile(r"^>.*", re.M)
_OPENING = re.compile(
    r"^(?:(?:#p[0-9]{1,12},)?(?P<name>[^\n]{1,80}?) "
    r"(?:(?:(?:на)?писал|сказал)\(а\) ?:|(?:wrote|a écrit) ?:|(?:said|написала?|пишет):(?= ?↑|$))"
    r"(?: ?↑[^\n]*)?"
    r"|(?:originally posted by|quote from:|цитата:|сообщение от) (?P<after>[^\n]{1,80}?)"
    r"(?: (?:on|от) [^\n]{1,60})?$|(?:цитата|quote):?$)",
    re.I | re.M,
)
_CLOSING = re.compile(
    r"^(?:click to expand|нажмите,? (?:для раскрытия|чтобы раскрыть))", re.I | re.M
)
_LINE = re.compile(r"[^\n]+")
# Each comparison costs as much as the earlier posts are long. Past these, the GM is asked.
_MOST_COMPARED_QUOTES = 100
_MOST_REMEMBERED_POSTS = 50
_LONGEST_REST = 3_000
_MOST_WORDS_BETWEEN_POSTS = 12


class _Line(NamedTuple):
    words: str
    end: int


@dataclass(frozen=True)
class OwnWords:
    text: str
    quoted: str
    unsure_until: int  # before a closing tag that nothing opened
    unsure_from: int  # after an opening tag that nothing closed


@dataclass(frozen=True)
class PageQuote:
    """A quote in page text. Nothing marks its end, so `end` is None unless it could be found."""

    start: int
    end: int | None
    rest: str = ""  # the words of the quoted post that were not repeated

    def may_go_on(self, lead: str, roll: str) -> bool:
        """Whether a roll past the end may be quoted after all, from a cut or edited post."""
        if _folded(roll) not in self.rest:
            return False
        last_line = _folded(lead.rstrip().rpartition("\n")[2])
        return last_line in self.rest or " отредактировано " in self.rest


def outer_quotes(text: str, has_rolls: Callable[[str], bool]) -> list[tuple[str, str, str]]:
    """The author, identity and text of each post, if the paste came from the Quote button."""
    posts, gaps, position = [], [], 0
    for opening, closing in _blocks(text):
        if not (opening and closing) or opening["name"].lower() != "quote":
            return []
        gaps.append(text[position : opening.start()])
        about = opening["about"] or ""
        named, post_id = _AUTHOR.match(about), _POST_ID.search(about)
        author = (named["double"] or named["single"] or named["bare"] or "") if named else ""
        body = text[opening.end() : closing.start()].strip()
        posts.append((author.strip(), f"p{post_id[1]}" if post_id else "", body))
        position = closing.end()
    gaps.append(text[position:])
    if not posts or not re.search(rf"[\w{PIPS}]", "".join(gaps)):
        return posts
    # The GM may put a few words among the posts. Words under a lone quote are a reply to it.
    is_reply = len(posts) == 1 and words_of(gaps[-1])
    are_short = all(len(gap.split()) <= _MOST_WORDS_BETWEEN_POSTS for gap in gaps)
    are_signed = all(author for author, _identity, _body in posts)
    return (
        posts if are_short and are_signed and not (is_reply or has_rolls("\n".join(gaps))) else []
    )


def own_words(text: str) -> OwnWords:
    """Set aside quote, code and struck-out blocks, and lines that start with `>`."""
    quoted = _MARKDOWN.findall(text)
    text = _MARKDOWN.sub(lambda line: "".join(tag[0] for tag in _TAG.finditer(line[0])), text)
    kept: list[str] = []
    position = length = unsure_until = 0
    unsure_from = len(text)
    for opening, closing in _blocks(text):
        if opening and closing:
            kept.append(text[position : opening.start()] + "\n")
            length += len(kept[-1])
            quoted.append(text[opening.end() : closing.start()])
            position = closing.end()
        elif opening:
            unsure_from = length + opening.start() - position
        elif closing:
            unsure_until = length + closing.start() - position
    return OwnWords("".join(kept) + text[position:], "\n".join(quoted), unsure_until, unsure_from)


def _blocks(text: str) -> Iterator[tuple[re.Match[str] | None, re.Match[str] | None]]:
    """Each outermost pair of tags. A tag that has no partner comes with None."""
    opening, depth = None, 0
    for tag in _TAG.finditer(text):
        if opening is None and tag["closing"]:
            yield None, tag
        elif opening is None:
            opening, depth = tag, 1
        elif tag["name"].lower() == opening["name"].lower():
            depth += -1 if tag["closing"] else 1
            if not depth:
                yield opening, tag
                opening = None
    if opening:
        yield opening, None


class PageQuotes:
    """Finds where a quote ends by comparing it with the posts that came before."""

    def __init__(self) -> None:
        self._earlier: deque[tuple[str, str]] = deque(maxlen=_MOST_REMEMBERED_POSTS)
        self._compared = 0

    def find(self, text: str, author: str) -> list[PageQuote]:
        """Call once for each post, in order."""
        openings = list(_OPENING.finditer(text))
        if openings and not author:  # several posts, perhaps, with no headers between them
            self._earlier.append(("", _folded(text[: openings[0].start()])))
        lines = list(_lines(text, [opening.end() for opening in openings]))
        quotes: list[PageQuote] = []
        for index, opening in enumerate(openings, start=1):
            if quotes and opening.end() <= (quotes[-1].end or 0):  # a quote inside the quote
                continue
            limit = openings[index].start() if index < len(openings) else len(text)
            if closing := _CLOSING.search(text, opening.end(), limit):
                quotes.append(PageQuote(opening.end(), closing.end()))
            else:
                quotes.append(self._compared_with_earlier(opening, lines))
        self._earlier.append((search_key(author), _folded(text)))
        return quotes

    def _compared_with_earlier(self, opening: re.Match[str], lines: list[_Line]) -> PageQuote:
        self._compared += 1
        if self._compared > _MOST_COMPARED_QUOTES:
            return PageQuote(opening.end(), None)
        name = search_key(opening["name"] or opening["after"] or "")
        sources = [post for author, post in self._earlier if not name or author in {name, ""}]
        first = bisect_right(lines, opening.end(), key=lambda line: line.end)
        end, rest = max((_repeated(lines, first, source) for source in sources), default=(0, ""))
        return PageQuote(opening.end(), end or None, rest)


def _lines(text: str, quote_starts: list[int]) -> Iterator[_Line]:
    for start, end in pairwise([*quote_starts, len(text)]):
        for line in _LINE.finditer(text, start, end):
            if (words := _folded(line[0])).strip():
                yield _Line(words, line.end())


def _repeated(lines: list[_Line], first: int, source: str) -> tuple[int, str]:
    """Where the lines stop repeating the source in its order, and what is left of it."""
    position = end = 0
    for index in range(first, len(lines)):
        found = source.find(lines[index].words, position)
        if found < 0:
            break
        position, end = found + len(lines[index].words) - 1, lines[index].end
    return end, source[max(position, len(source) - _LONGEST_REST) :]


def _folded(text: str) -> str:
    return f" {' '.join(words_of(text))} "
