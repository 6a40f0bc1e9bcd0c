"""A fighter's vocabulary: every answer that the system would accept, and the words for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import IntEnum

from combat.drafting.controls import Control
from combat.reading.exploring import Asked, answers_of
from combat.reading.grammar import ROLES, Role
from combat.reading.hints import ACTION, MOVE, TARGET, Hints
from combat.reading.thesaurus import ATTACK, group_of, listed
from combat.reading.words import Token, plain_words, slips, stems

_SHORTEST_PART = 3


class Rank(IntEnum):
    """Of two terms with the same words, the higher is meant."""

    PART = 1  # one word of a longer name
    COMMON = 2
    SYNONYM = 3
    OWN = 4


@dataclass(frozen=True)
class Term:
    role: Role
    question: str
    value: str = ""
    rank: Rank = Rank.OWN
    words: tuple[str, ...] = ()
    is_general: bool = False  # «бью», which gives way to the name of a blow

    @property
    def is_deed(self) -> bool:
        return self.question == ACTION or self.is_general


class Terms:
    """The words that all the fighters share, until `of_fighter` adds those of one's questions.

    `synonyms` are a forum's own: other words for any label. `aliases` are fighters'.
    """

    def __init__(
        self,
        names: Mapping[str, str],
        hints: Hints,
        synonyms: Mapping[str, Sequence[str]],
        aliases: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.questions: Mapping[str, Asked] = {}
        self.hints, self._names = hints, names
        self._synonyms = {plain_words(label): others for label, others in synonyms.items()}
        self._by_stem: dict[str, frozenset[Term]] = defaultdict(frozenset)
        self._by_slip: dict[str, frozenset[str]] = defaultdict(frozenset)
        self._stems: set[str] = set()
        for fighter, name in names.items():
            self._add_label(Term(Role.NAME, TARGET, fighter), name)
        for fighter, alias in aliases:
            self._add_label(Term(Role.NAME, TARGET, fighter), alias, whole=True)
        for question, label in {ACTION: "action", TARGET: "target", MOVE: "technique"}.items():
            self._add_label(Term(Role.LABEL, question, rank=Rank.COMMON), label)

    def of_fighter(self, questions: Mapping[str, Asked]) -> "Terms":
        """A copy, because fifty names in six cases take long to learn fifty times."""
        own = copy(self)
        own._by_stem, own._by_slip = copy(self._by_stem), copy(self._by_slip)
        own._stems = copy(self._stems)
        own._add_questions(questions)
        return own

    def _add_questions(self, questions: Mapping[str, Asked]) -> None:
        self.questions, hints = questions, self.hints
        for question, asked in questions.items():
            for control in asked.controls if question not in hints.later else ():
                self._add_control(question, control, takes_number=asked.takes_number)
        for key, phrases in hints.synonyms.items():
            question, is_answer, value = key.partition("=")
            if question in questions:
                role = Role.OPTION if is_answer else Role.LABEL
                for phrase in listed(phrases):
                    self._add_label(Term(role, question, value, Rank.SYNONYM), phrase, whole=True)

    def at(self, tokens: Sequence[Token], start: int) -> list[Term]:
        """The terms that fit best at this place. All of them are equally long."""
        word = tokens[start].word
        candidates = {term for stem in self._stems_of(word) for term in self._by_stem.get(stem, ())}
        fitting = [term for term in candidates if self._fits(term, tokens, start)]
        best = max(map(self._merit, fitting), default=None)
        return sorted(
            (term for term in fitting if self._merit(term) == best),
            key=lambda term: (term.words[0] != word, term.question, term.value, term.words),
        )

    def series_of(self, question: str) -> tuple[str, ...]:
        """The list that it begins, if this fighter has room for more than one answer."""
        series = self.hints.series_of(question)
        return series if not self.questions.keys().isdisjoint(series[1:]) else ()

    def is_misspelt(self, word: str) -> bool:
        return self._stems.isdisjoint(stems(word))

    def _merit(self, term: Term) -> tuple[int, bool, Rank]:
        return len(term.words), term.role != Role.LABEL or term.rank > Rank.COMMON, term.rank

    def _fits(self, term: Term, tokens: Sequence[Token], start: int) -> bool:
        written = tokens[start : start + len(term.words)]
        if len(term.words) == 1 and (word := written[0].word) in ROLES:
            # «во» is not a case of «Вой», but a system may call an action "pick".
            is_name = term.role == Role.NAME and written[0].is_capital and len(word) > 1
            is_term = term.role != Role.NAME and term.rank >= Rank.SYNONYM
            return word == term.words[0] and (is_name or is_term)
        return len(written) == len(term.words) and all(
            not stems(own).isdisjoint(self._stems_of(token.word))
            for own, token in zip(term.words, written, strict=True)
        )

    def _stems_of(self, word: str) -> frozenset[str]:
        if word in ROLES or not self.is_misspelt(word):
            return stems(word)
        near = (slip for stem in stems(word) for slip in slips(stem))
        return frozenset(stem for slip in near for stem in self._by_slip.get(slip, ()))

    def _add_control(self, question: str, control: Control, *, takes_number: bool) -> None:
        label = str(control.label)
        if takes_number:
            self._add_label(Term(Role.STAT, question), label)
            return
        if control.options:
            aims = any(value in self._names for value in control.options)
            self._add_label(Term(Role.LABEL, TARGET if aims else question), label, whole=True)
            if aims:
                return
        for value, name in answers_of(control).items():
            self._add_label(Term(Role.OPTION, question, value), name, whole=control.kind == "flag")

    def _add_label(self, term: Term, label: str, *, whole: bool = False) -> None:
        for phrase, rank, is_general in self._phrases(term, label, whole=whole):
            if words := plain_words(phrase):
                added = replace(term, words=words, rank=min(rank, term.rank), is_general=is_general)
                for stem in stems(words[0]):
                    self._by_stem[stem] |= {added}
                for stem in {stem for word in words for stem in stems(word)} - self._stems:
                    self._stems.add(stem)
                    for slip in slips(stem):
                        self._by_slip[slip] |= {stem}

    def _phrases(self, term: Term, label: str, *, whole: bool) -> Iterator[tuple[str, Rank, bool]]:
        words = plain_words(label)
        is_proper = term.role == Role.NAME or (term.role, term.question) == (Role.OPTION, MOVE)
        group = None if is_proper else group_of(label)
        yield label, Rank.OWN, group is ATTACK
        yield from ((other, Rank.OWN, False) for other in self._synonyms.get(words, ()))
        yield from ((it, Rank.COMMON, group is ATTACK) for it in (group.phrases if group else ()))
        if whole or len(words) == 1:
            return
        for word in words:
            if len(word) >= _SHORTEST_PART and word not in ROLES:
                yield word, Rank.PART, False
                if term.role == Role.STAT and (group := group_of(word)):
                    yield from ((phrase, Rank.PART, False) for phrase in group.phrases)
