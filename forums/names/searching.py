"""Finding a name in whichever case it was typed or stored: «Иву» and «Ива» meet at «ив»."""

import re
from dataclasses import dataclass

from forums.text import search_key

MOST_WORDS = 6
_ENDING = re.compile("(?<=[а-я]{2})(?:[ое]го|[ое]му|[аяую][яю]|[оеыи][йме]|ью|[аеиоуыьюяй])$")
# A vowel that only the nominative has: «Уголёк» and «Уголька», «Ветер» and «Ветра».
_FLEETING = re.compile("(.{2,})[ео]([клнртц])")
_FLED = re.compile("(.+[^аеиоуыьэюя])ь?([клнртц])")


@dataclass(frozen=True)
class Sought:
    """One word of a search."""

    word: str  # It may be anywhere in a text.
    stems: tuple[str, ...]  # They are shorter, and so count only where a word begins.

    def is_in(self, key: str) -> bool:
        return self.word in key or any(f" {stem}" in f" {key}" for stem in self.stems)


def sought(query: str) -> list[Sought]:
    return [Sought(word, _stems(word)) for word in search_key(query).split()[:MOST_WORDS]]


def _stems(word: str) -> tuple[str, ...]:
    stem = _ENDING.sub("", word)
    found = [stem]
    if parts := _FLEETING.fullmatch(stem):
        found += (parts[1] + soft + parts[2] for soft in ("", "ь"))
    elif parts := _FLED.fullmatch(stem):
        found += (parts[1] + vowel + parts[2] for vowel in "ео")
    return tuple(each for each in found if each != word)
