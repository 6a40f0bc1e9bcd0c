"""Fighters' names in running text, and which of those named are doing something."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from forums.dice.cleaning import stems_of, words_of

CLAUSE_END = re.compile(r"[.!?…,;:()\[\]\"—\n]| - ")

# The nominative of other Russian names differs from their other cases, and so marks the doer.
_NEVER_DECLINED = re.compile(r"[^а-я]\Z|[еиоуэю]\Z")
_PREPOSITIONS = {"за", "на", "в", "по", "у", "к", "от", "с", "против", "для", "под", "через"}
_ADJECTIVE = re.compile(
    r"(?:[ыио]й|[ая]я|\A(?:the|old|young|big|little|red|black|white|gr[ae]y))\Z"
)
_SHORTEST_PART = 3

Words = tuple[str, ...]


class NameFinder:
    def __init__(self, names: Mapping[str, str]) -> None:
        """Takes each fighter's name by id. A fighter also answers to any one word of it."""
        self._exact: dict[Words, set[str]] = defaultdict(set)
        self._declined: dict[Words, set[str]] = defaultdict(set)
        self._common: set[Words] = set()
        full_names = {tuple(words_of(name)) for name in names.values()}
        for fighter, name in names.items():
            words = tuple(words_of(name))
            parts = {(word,) for word in words if len(word) >= _SHORTEST_PART} - full_names
            for alias in {words, *parts} - {()}:
                self._exact[alias].add(fighter)
                self._declined[stems_of(" ".join(alias))].add(fighter)
            self._common |= {(w,) for w in words[:-1] if "-" in name or _ADJECTIVE.search(w)}
        self._common -= full_names
        self._lengths = sorted({len(alias) for alias in self._exact}, reverse=True)

    def add(self, fighter: str, short_name: str, cases: Iterable[str]) -> None:
        """A short name was chosen on purpose, so it goes before a word of another's name."""
        if words := tuple(words_of(short_name)):
            self._exact[words], self._declined[stems_of(short_name)] = {fighter}, {fighter}
            self._common.discard(words)
        for stems in filter(None, map(stems_of, cases)):
            self._declined[stems].add(fighter)
        self._lengths = sorted({*map(len, self._declined)}, reverse=True)

    def called(self, name: str) -> set[str]:
        return self._exact.get(tuple(words_of(name)), set())

    def is_common(self, name: str) -> bool:
        """«Алый» of «Алый Журавль» may as well be a sunset, or somebody else's nick."""
        return tuple(words_of(name)) in self._common

    def opening(self, text: str) -> set[str]:
        """Those whose name, in the nominative, the text begins with."""
        return self._at(tuple(words_of(text)), 0, self._exact)[1]

    def declined_opening(self, text: str) -> tuple[str, set[str]]:
        """The same in any case, with the name's last word as it is written."""
        length, named = self._at(stems_of(text), 0, self._declined)
        return words_of(text)[length - 1] if named else "", named

    def mentioned(self, text: str) -> set[str]:
        stems = stems_of(text)
        return set().union(*(self._at(stems, at, self._declined)[1] for at in range(len(stems))))

    def acting(self, text: str) -> set[str]:
        """Those who act in the text, as far as grammar shows: not those struck at or called to."""
        acting: set[str] = set()
        for clause in filter(None, CLAUSE_END.split(text)):
            words = tuple(words_of(clause))
            index = 0
            while index < len(words):
                length, named = self._at(words, index, self._exact)
                end = index + length
                if named and words[end : end + 1] not in {(), ("s",)}:
                    is_nominative = not _NEVER_DECLINED.search(words[end - 1])
                    acts = not index or (is_nominative and words[index - 1] not in _PREPOSITIONS)
                    acting |= named if acts and words[index:end] not in self._common else set()
                index = end
        return acting

    def _at(self, words: Words, index: int, known: dict[Words, set[str]]) -> tuple[int, set[str]]:
        """How many words to step over, and whom they name."""
        for length in self._lengths:
            if (name := words[index : index + length]) in known:
                return len(name), known[name]
        return 1, set()
