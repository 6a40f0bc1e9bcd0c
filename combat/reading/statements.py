"""From a fighter's passages to claims: which sentences count, and which of their clauses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from combat.reading.answers import ClauseReader
from combat.reading.claims import CHANGE, STRAY, Claim, Trust
from combat.reading.clauses import Sentence, sentences_of
from combat.reading.grammar import Role
from combat.reading.hints import MOVE, TARGET
from combat.reading.numbers import NumberReader
from combat.reading.passages import Passage, Tone
from combat.reading.subjects import Subject, subject_of
from combat.reading.terms import Rank, Terms
from combat.reading.words import as_quoted


class Statements:
    """All that one fighter's posts claim. `dice` are the stems of the dice's names."""

    def __init__(self, fighter: str, terms: Terms, dice: Collection[str]) -> None:
        self.fighter, self.terms, self.dice = fighter, terms, dice
        self.claims: list[Claim] = []
        self.words: list[str] = []  # the passages that they come from
        self._posts = self._sentences = 0
        self._is_in_form = False  # the last line was out of character

    def read(self, passages: Sequence[Passage], *, is_doubtful: bool = False) -> None:
        """One post. `is_doubtful` if it may be of another round."""
        self._posts += 1
        self._is_in_form = False
        for passage in passages:
            # A post of one line has no story.
            found = list(self._passage(passage, is_alone=len(passages) == 1))
            if is_doubtful or passage.may_be_quoted:
                found = [claim.doubted(Trust.MENTIONED) for claim in found]
            if found or (passage.tone == Tone.MARKED and passage.text):
                self.words.append(as_quoted(passage.text))
            self.claims += found

    def _passage(self, passage: Passage, *, is_alone: bool) -> Iterator[Claim]:
        if passage.tone == Tone.SPEECH:
            return
        sentences = list(sentences_of(passage.text, self.terms))
        is_plain = not any(each.has(Role.UNKNOWN) for each in sentences)
        goes_on = self._is_in_form and is_plain and not passage.follows_gap
        goes_on &= not any(each.has(Role.DIE) for each in sentences)
        tone = Tone.MARKED if goes_on else passage.tone
        for sentence in sentences:
            self._sentences += 1
            claims = list(self._sentence(sentence))
            if tone < Tone.MARKED and _is_technical(sentence, claims):
                tone = Tone.MARKED
            self._is_in_form = tone == Tone.MARKED
            if tone == Tone.MARKED:
                yield from claims
            elif is_plain and (tone == Tone.ASIDE or is_alone or _has_firm(claims)):
                yield from self._unmarked(sentence, claims)
            elif tone == Tone.ASIDE:
                is_firm = _has_firm(claims) and sentence.clauses[0].role_at(0) == Role.OPTION
                yield from (it if is_firm else it.doubted(Trust.MENTIONED) for it in claims)
            else:
                yield from _moves_in_story(sentence)

    def _unmarked(self, sentence: Sentence, claims: list[Claim]) -> Iterator[Claim]:
        """A line of known words. Bare stats may be a sheet, and bare dice names are captions."""
        has_deed = sentence.has(Role.OPTION)
        is_caption = sentence.has(Role.DIE, Role.ROLL) and not _has_firm(claims)
        for claim in claims:
            if claim.question == CHANGE or (not has_deed and claim.trust == Trust.MENTIONED):
                continue
            is_bare = not (has_deed or claim.is_firm) or (is_caption and claim.is_general)
            yield claim.doubted(Trust.MENTIONED) if is_bare else claim

    def _sentence(self, sentence: Sentence) -> Iterator[Claim]:
        numbers = NumberReader(sentence, self.terms, self.dice)
        subject, was_denied, has_numbers = Subject.ME, False, False
        hedged_from = _hedged_from(sentence, has_provisions=bool(self.terms.hints.provisional))
        for index, clause in enumerate(sentence.clauses):
            place = (self._posts, self._sentences, index)
            if clause.has(Role.CHANGE) or [it.role for it in clause.items] == [Role.NOT]:
                yield Claim(question=CHANGE, value=None, trust=Trust.DENIED, place=place)
            subject = subject_of(clause, subject, self.fighter)
            if subject in {Subject.OTHER, Subject.PAST, Subject.FUTURE}:
                continue
            reader = ClauseReader(clause, sentence, self.terms, self.fighter, self.dice)
            counted = list(numbers.claims(clause, has_verb=reader.has_verb))
            if clause.has(Role.NOT, Role.INSTEAD):
                counted = [claim.doubted(Trust.HEDGED) for claim in counted]
            for claim in (*reader.claims(), *counted):
                is_listed = self.terms.series_of(claim.question) or claim.question == TARGET
                is_provision = claim.question in self.terms.hints.provisional
                is_after = clause.follows(Role.THEN) and not (is_listed or self._is_side(claim))
                if subject == Subject.UNCLEAR or sentence.is_question or sentence.has(Role.SAID):
                    claim = claim.doubted(Trust.MENTIONED)
                if index >= hedged_from and not (is_provision and not sentence.has(Role.MAYBE)):
                    claim = claim.doubted(Trust.HEDGED)
                if is_after or (was_denied and clause.follows(Role.AND)):
                    claim = claim.doubted(Trust.HEDGED)
                yield replace(claim, place=place)
            was_denied = clause.has(Role.NOT)
            has_numbers |= bool(counted)
        if has_numbers and numbers.is_incomplete:
            yield Claim(question=STRAY, value=None, trust=Trust.HEDGED)

    def _is_side(self, claim: Claim) -> bool:
        asked = self.terms.questions.get(claim.question)
        return bool(asked and asked.needs)


def _has_firm(claims: Sequence[Claim]) -> bool:
    return any(claim.is_firm for claim in claims)


def _is_technical(sentence: Sentence, claims: Sequence[Claim]) -> bool:
    """No story has a form's field in it, or «+1 в силу»."""
    if not sentence.clauses:
        return False
    first = sentence.clauses[0]
    if first.role_at(0) in {Role.LABEL, Role.POINTS} and first.role_at(1) == Role.COLON:
        return True
    is_quoted = first.has(Role.QUOTE) and first.has(Role.UNKNOWN, Role.SAID)
    has_points = any(item.is_signed for item in sentence.items) and sentence.has(Role.STAT)
    opens_plainly = first.has(Role.OPTION) or (first.is_plain and _has_firm(claims))
    return has_points and opens_plainly and not is_quoted


def _hedged_from(sentence: Sentence, *, has_provisions: bool) -> int:
    """The first clause that an "if" or a "maybe" reaches. «…, а если» spares what came before."""
    for index, clause in enumerate(sentence.clauses):
        if clause.has(Role.IF, Role.MAYBE):
            is_apart = clause.joint and clause.joint.word in {"а", "но", "but", "and", "и", ";"}
            # «Атакую, можно кидать» is hedged in its second half only.
            is_own = index and not clause.has(Role.IF) and clause.role_at(0) == Role.MAYBE
            is_own = is_own and len(clause.items) > 1 and clause.has(Role.UNKNOWN)
            is_provision = any(it.has(Role.LABEL) for it in sentence.clauses[index : index + 2])
            return index if is_apart or is_own or (is_provision and has_provisions) else 0
    return len(sentence.clauses)


def _moves_in_story(sentence: Sentence) -> Iterator[Claim]:
    """The story declares nothing, but one's own move in it is worth a question."""
    for item in sentence.items:
        if item.role == Role.OPTION and item.term.question == MOVE and item.term.rank > Rank.PART:
            yield Claim(question=MOVE, value=item.term.value, trust=Trust.MENTIONED)
