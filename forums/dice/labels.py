"""The words beside a roll that say whose it is and what it is for."""

import re

from forums.dice.cleaning import words_of
from forums.limits import MAX_NAME
from forums.text import one_line

_AFTER = re.compile(
    r" ?(?:\((?P<aside>[^\W\d][^()\n]{0,60})\)"
    r"|(?:[-—] |(?=(?:на|for) ))(?P<words>[^\W\d]{1,30}(?: [^\W\d]{1,30}){0,2})"
    r"(?= ?(?:[,.;\n]|\Z)))",
    re.I,
)
_ROLLER_NAMES = re.compile(
    r"(?:^|: )(?:🎲 ?)?(?P<name>[^\s:,.]{1,40}+(?: [^\s:,.]{1,40}){0,2}?) "
    r"(?:rolled|rolls|threw|выбрасывает|request:)[ \[]*\Z",
    re.I,
)
_NOT_NAMES = frozenset(
    {"i", "we", "he", "she", "they", "you", "it", "and", "then", "just", "have", "has", "also"}
    | {"я", "он", "она", "и", "а", "но", "затем", "потом", "кубик", "dice", "die"}
)
_STOCK_WORDS = re.compile(
    r"\b(?:результат броска|dice roll|roll the dice|rolled|request|result|roll)\b"
    r"|[!/]r\b|\A[ ,]*и\b",
    re.I,
)
_EDGES = " \n:;,.-—=/|([{}])\"'"
_MOST_WORDS = 5


def label_after(text: str, start: int, end: int) -> tuple[str, int]:
    """A label such as `— реакция` that follows a roll, and where it ends."""
    said = _AFTER.match(text, start, min(end, start + 250))
    if said is None:
        return "", start
    return said["aside"] or said["words"], said.end()


def label_before(lead: str) -> str:
    """The last few words before a roll, unless they are plainly part of the story."""
    line = lead[-200:].rpartition("\n")[2]
    clause = re.split(r"[.!?…|;] ", _ROLLER_NAMES.sub(": ", line))[-1]
    if len(clause.split()) > _MOST_WORDS and not clause.rstrip(" ([").endswith(":"):
        purpose = re.search(r"\b(?:на|for) \w+\W*\Z", clause, re.I)
        clause = purpose[0] if purpose else ""
    return "" if re.match(r"[0-9:]+, \w+:", clause) else _STOCK_WORDS.sub("", clause)


def roller_named(lead: str) -> str:
    """The name in `Name rolled`, given the text up to and including that verb."""
    said = _ROLLER_NAMES.search(lead[-200:].rpartition("\n")[2].lstrip(". "))
    return said["name"] if said and _NOT_NAMES.isdisjoint(words_of(said["name"])) else ""


def joined(*labels: str) -> str:
    parts = (one_line(label).strip(_EDGES) for label in labels)
    return ", ".join(part for part in parts if part)[:MAX_NAME]
