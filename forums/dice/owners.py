"""Whose roll is it? By the post's author, the player's name, or a name in the text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from forums.dice.cleaning import stems_of, words_of
from forums.dice.reading import Roll

_CLAUSE_END = re.compile(r"[.!?…,;:()\[\]\"—\n]| - ")
# The nominative of other Russian names differs from their other cases, and so marks the doer.
_NEVER_DECLINED = re.compile(r"[^а-я]\Z|[еиоуэю]\Z")
_ON_BEHALF = {"за", "for"}
_PREPOSITIONS = {"за", "на", "в", "по", "у", "к", "от", "с", "против", "для", "под", "через"}
_SHORTEST_PART = 3


@dataclass(frozen=True)
class Fighter:
    id: str
    name: str
    player: str = ""


class Owners:
    def __init__(self, fighters: Sequence[Fighter]) -> None:
        self._names: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._players: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._declined: dict[tuple[str, ...], set[str]] = defaultdict(set)
        full_names = {tuple(words_of(fighter.name)) for fighter in fighters}
        for fighter in fighters:
            name = tuple(words_of(fighter.name))
            parts = {(word,) for word in name if len(word) >= _SHORTEST_PART} - full_names
            for alias in {name, *parts} - {()}:
                self._names[alias].add(fighter.id)
                self._declined[stems_of(" ".join(alias))].add(fighter.id)
            if player := tuple(words_of(fighter.player)):
                self._players[player].add(fighter.id)
        self._lengths = sorted({len(alias) for alias in self._names}, reverse=True)

    def _by_author(self, author: str) -> set[str]:
        name = tuple(words_of(author))
        return self._names.get(name, set()) | self._players.get(name, set())

    def of_each(self, rolls: Sequence[Roll], waiting: set[str]) -> Iterator[set[str]]:
        """The fighters that each roll may belong to: one if it is plain, none if nothing tells."""
        owners: set[str] = set()
        previous = None
        for roll in rolls:
            authors = self._by_author(roll.author)
            if named := self._named(roll, authors):
                owners = named
            elif not _follows_on(roll, previous):
                # Of one player's two fighters, perhaps only one has dice to roll.
                owners = (authors & waiting) or authors
            previous = roll
            yield owners

    def _named(self, roll: Roll, authors: set[str]) -> set[str]:
        labelled = self._named_in(roll.label, is_label=True)
        if not authors:
            return labelled or self._heading(roll.lead) or self._named_in(roll.lead)
        if labelled:
            return (labelled & authors) or (labelled | authors)
        return self._named_in(roll.lead) & authors

    def _heading(self, lead: str) -> set[str]:
        """A line that is only a name heads that fighter's words, whoever is named in them."""
        return next(filter(None, map(self._by_author, reversed(lead.split("\n")))), set())

    def _named_in(self, text: str, *, is_label: bool = False) -> set[str]:
        """Those who act in the text, as far as grammar shows: not those who are struck at."""
        named: set[str] = set()
        for clause in _CLAUSE_END.split(text):
            words = tuple(words_of(clause))
            index = 0
            while index < len(words):
                length, acting = self._name_at(words, index, is_label)
                named |= acting
                index += length
        return named

    def _name_at(self, words: tuple[str, ...], index: int, is_label: bool) -> tuple[int, set[str]]:
        """How many words to step over, and who acts in them."""
        previous = words[index - 1] if index else ""
        for length in self._lengths:
            name, end = words[index : index + length], index + length
            if end > len(words):
                continue
            rolls_for = previous in _ON_BEHALF and (is_label or index == 1)
            if rolls_for and (owners := self._declined.get(stems_of(" ".join(name)))):
                return length, owners
            if name in self._names:
                is_nominative = (
                    not _NEVER_DECLINED.search(name[-1]) and previous not in _PREPOSITIONS
                )
                is_possessive = words[end : end + 1] == ("s",)
                acts = (is_nominative or not index) and not is_possessive
                return length, self._names[name] if acts else set()
        return 1, set()


def _follows_on(roll: Roll, previous: Roll | None) -> bool:
    """Whether a roll that names nobody is the same fighter's as the one before it."""
    if previous is None or (roll.post, roll.author) != (previous.post, previous.author):
        return False
    if "\n\n" in roll.lead and not roll.author:  # perhaps another player's post begins here
        return False
    above = roll.lead.rpartition("\n")[0].strip()
    return not words_of(above) or (above.endswith(":") and "\n" not in above)
