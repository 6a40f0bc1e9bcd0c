"""Words as players type them: in any case, with or without ё, and with a slip of the finger."""

import re
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer

from forums.dice.cleaning import stems_of

DIE = "🎲"  # stands for a roll, or for the name of a die
_TOKEN = re.compile(
    r"(?P<die>\[dice[^\]\n]{0,300}\](?:[^\[\n]{0,40}\[/dice\])?|\[roll[^\n]{0,80}?\[/roll\]"
    r"|(?<!\w)[0-9]{0,3}[dкд][0-9]{1,4}(?:[-+][0-9]{1,3})*(?: ?[=:] ?[0-9]{1,4})?(?!\w))"
    r"|\[/?[a-z*]{1,10}(?:=[^\]\n]{0,300})?\]"
    r"|(?P<word>(?<![0-9])[-+] ?[0-9]{1,6}|\+ ?[0-9]{1,6}|[0-9]{1,6}(?:-?(?:[ое]?й|st|nd|rd|th)\b)?"
    r"|[^\W\d_]{1,40}(?:'[a-z]{1,2}\b)?|->|=>|(?<!\w)-|-(?!\w)|[,;:.!?…()/|—→=\"&+])",
    re.I,
)
_DICE_TAG = re.compile(r"\[dice=[^\]\n:]{0,200}-([0-9]{1,3}):([0-9]{1,4})[^\]\n]{0,300}\]", re.I)
_SIGNS = {"->": ":", "=>": ":", "→": ":", "—": ":", "-": ":", "=": ":", "&": "and", "+": "and"}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_DOUBLED = re.compile(r"([^\W\d])\1+")
_FLEETING = re.compile(r"(?<=\w\w)[ое](?=[кцнл]\Z|[тн]ь\Z)")  # лепесток, but лепестком
# Other vowels that only the nominative has: Лев and Льва, Заяц and Зайца, Ветер and Ветра.
_SOFTENED = [
    (re.compile(r"(?<=[лнр])е(?=[вкц]\Z)"), "ь"),
    (re.compile(r"(?<=[аоу])[ея](?=[кц]\Z)"), "й"),
    (re.compile(r"(?<=\w\w)[ео](?=р\Z)|(?<=\Aп)е(?=с\Z)"), ""),
]
_SHORTEST_STEM = 3
_SHORTEST_MISSPELT = 6


class Token(NamedTuple):
    word: str
    is_capital: bool = False


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        if found["die"]:
            tokens.append(Token(DIE))
        elif written := found["word"]:
            word = written.casefold().replace("ё", "е")
            if word.startswith("- "):  # a dash, or the mark of a list
                tokens.append(Token(":"))
                word = word[2:]
            tokens.append(Token(_SIGNS.get(word, word.replace(" ", "")), written[0].isupper()))
    return tokens


def as_quoted(text: str) -> str:
    """A player's words for the GM, to whom mybb.ru's dice tag says less than "1d6"."""
    return _DICE_TAG.sub(r"\1d\2", text)


def plain_words(text: str) -> tuple[str, ...]:
    return tuple(word for word, _is_capital in tokens_of(text) if word[-1].isalnum())


@lru_cache(maxsize=4096)
def stems(word: str) -> frozenset[str]:
    """Two words are one if they share any. No single stemmer keeps «опыт» and «опыта» together."""
    if word in _ROMAN:
        return frozenset({word, _ROMAN[word]})
    if not word[0].isalpha():
        return frozenset({word})
    word = _DOUBLED.sub(r"\1", word.removesuffix("'s")) if not word.isascii() else word
    # A stemmer holds the word that it works on, so threads cannot share one.
    stemmer = snowballstemmer.stemmer("english" if word.isascii() else "russian")
    found = {stemmer.stemWord(word), _FLEETING.sub("", word).removesuffix("ь")}
    if not word.isascii():
        found |= {stems_of(word)[0], *(vowel.sub(left, word) for vowel, left in _SOFTENED)}
    is_short = len(word) <= _SHORTEST_STEM + 1  # Ива, Иву
    return frozenset({word, *(each for each in found if len(each) >= _SHORTEST_STEM - is_short)})


def slips(word: str) -> set[str]:
    """Two words that share any differ by one letter, or by two that have changed places."""
    if len(word) < _SHORTEST_MISSPELT:
        return set()
    return {word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))}
