"""Points and other numbers of a declaration: «+1 в силу», "both into agility"."""

from collections.abc import Collection, Iterator, Sequence

from combat.reading.claims import STRAY, Claim, Trust
from combat.reading.clauses import Clause, Item, Sentence
from combat.reading.grammar import Role
from combat.reading.terms import Terms
from combat.reading.thesaurus import RAISING
from combat.reading.words import stems

_EACH = {"по", "each"}
_AMOUNTS = {Role.NUMBER, Role.ALL, Role.POINT}


class NumberReader:
    """Reads a sentence's clauses in order. `dice` are the stems of the dice's names."""

    def __init__(self, sentence: Sentence, terms: Terms, dice: Collection[str]) -> None:
        self.terms, self.dice = terms, dice
        self.has_points = sentence.has(Role.POINTS, Role.POINT)
        self.has_points |= any(item.word in RAISING for item in sentence.items)
        most = max((it.most or 0 for it in terms.questions.values() if it.takes_number), default=0)
        self._has_faces = any(
            item.role == Role.NUMBER and not item.is_signed and item.number > most
            for item in sentence.items
        )
        self._waiting: list[Item] = []
        self._unplaced: list[Item] = []  # stats that stand alone
        self._shared: Item | None = None  # «по +1 в силу и ловкость»

    def claims(self, clause: Clause, *, has_verb: bool) -> Iterator[Claim]:
        shared, self._shared = self._shared, None
        parts = list(_parts(clause))
        stats = [item for item in parts if item.role == Role.STAT]
        amounts = [item for item in parts if item.role != Role.STAT]
        is_bare = all(it.role in {Role.STAT, Role.TOWARDS, Role.FILLER} for it in clause.items)
        if stats and shared and is_bare and clause.follows(Role.AND):
            yield from self._claim(
                clause, stats[0], shared, is_first=True, is_clear=len(stats) == 1
            )
            self._shared = shared
            return
        waiting, self._waiting = self._waiting, stats if is_bare and not amounts else []
        if len(stats) == len(amounts) == 1 and any(it.word in _EACH for it in clause.items):
            for stat in waiting:  # «сила и ловкость по +1»
                self._unplaced.remove(stat)
                yield from self._claim(clause, stat, amounts[0], is_first=False, is_clear=True)
        self._unplaced += self._waiting
        is_paired = len(stats) == len(amounts) and all(
            (first.role == Role.STAT) != (second.role == Role.STAT)
            for first, second in zip(parts[::2], parts[1::2], strict=True)
        )
        if not is_paired:
            yield from self._unpaired(clause, stats, amounts)
            return
        is_clear = (clause.is_plain or has_verb) and not clause.has(Role.AWAY)
        for stat, amount in zip(stats, amounts, strict=True):
            is_first = parts[0].role != Role.STAT
            self._shared = amount if is_first else None
            yield from self._claim(clause, stat, amount, is_first=is_first, is_clear=is_clear)

    @property
    def is_incomplete(self) -> bool:
        """Whether a stat was named, and got no number."""
        return bool(self._unplaced)

    def _claim(
        self, clause: Clause, stat: Item, amount: Item, *, is_first: bool, is_clear: bool
    ) -> Iterator[Claim]:
        questions = dict.fromkeys(term.question for term in stat.terms)
        asked = self.terms.questions[stat.term.question]
        number = {Role.ALL: asked.most, Role.POINT: 1}.get(amount.role, amount.number)
        value = None if number is None else asked.answer_for(number)
        is_led = clause.has(Role.TOWARDS) or not self._has_faces
        is_given = is_first and is_led and not clause.has(Role.ROLL)
        is_points = (
            number == 0
            or amount.is_signed
            or amount.role != Role.NUMBER
            or self.has_points
            or is_given
        )
        if self._is_die(stat) and not is_points:  # «реакция 2» is rather a face
            if value is not None and not (self._has_faces or clause.has(Role.ROLL, Role.DIE)):
                yield Claim(question=stat.term.question, value=value, trust=Trust.MENTIONED)
            return
        is_modifier = self._is_die(stat) and not is_first and clause.has(Role.ROLL, Role.DIE)
        is_modifier &= not clause.has(Role.OPTION) and clause.joint is None
        is_sure = is_clear and value is not None and len(questions) == 1 and not is_modifier
        for question in questions:
            yield Claim(
                question=question,
                value=value,
                trust=Trust.SURE if is_sure else Trust.HEDGED,
                is_labelled=self.has_points,
                is_firm=is_points and (is_first or self.has_points),
            )

    def _is_die(self, stat: Item) -> bool:
        words = (stat.word, *stat.term.words, *_label_words(self.terms, stat))
        return any(not stems(word).isdisjoint(self.dice) for word in words)

    def _unpaired(
        self, clause: Clause, stats: Sequence[Item], amounts: Sequence[Item]
    ) -> Iterator[Claim]:
        is_meant = any(amount.is_signed for amount in amounts)
        is_meant |= bool(stats or amounts) and clause.has(Role.POINTS, Role.POINT)
        is_meant |= bool(stats) and clause.has(Role.TOWARDS) and not clause.has(Role.ROLL, Role.DIE)
        is_meant &= bool(amounts) or not clause.has(Role.NOT, Role.INSTEAD)
        if is_meant and any(asked.takes_number for asked in self.terms.questions.values()):
            yield Claim(question=STRAY, value=None, trust=Trust.HEDGED)


def _label_words(terms: Terms, stat: Item) -> list[str]:
    controls = terms.questions[stat.term.question].controls
    return [word for control in controls for word in str(control.label).casefold().split()]


def _parts(clause: Clause) -> Iterator[Item]:
    """The stats and the amounts. «Одно очко» and «все два» are one amount each."""
    for place, item in enumerate(clause.items):
        is_counted = item.role == Role.POINT and clause.role_at(place - 1) in _AMOUNTS
        is_counted |= item.role == Role.ALL and clause.role_at(place + 1) == Role.NUMBER
        is_idle = item.role == Role.ALL and not clause.has(Role.STAT)
        if item.role == Role.STAT or (item.role in _AMOUNTS and not (is_counted or is_idle)):
            yield item
