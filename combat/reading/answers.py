"""The answers and the targets that one clause gives."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from combat.reading.claims import Claim, Trust
from combat.reading.clauses import Clause, Item, Sentence
from combat.reading.grammar import MANNER, NOT_A_DEED, THIRD_PERSON, Role
from combat.reading.hints import ACTION, MOVE, TARGET
from combat.reading.subjects import is_first_person
from combat.reading.terms import Rank, Terms
from combat.reading.thesaurus import AIMED, DEFENCE, EVERYDAY, MUTUAL, NOT_DEALING, VERBS
from combat.reading.words import stems


class ClauseReader:
    """Finds the answers and the targets in one clause. `dice` are the stems of the dice's names."""

    def __init__(
        self, clause: Clause, sentence: Sentence, terms: Terms, fighter: str, dice: Collection[str]
    ) -> None:
        self.clause, self.sentence, self.items = clause, sentence, clause.items
        self.terms, self.fighter, self.dice = terms, fighter, dice
        self.labels = {item.term.question for item in self.items if item.role == Role.LABEL}
        self.has_verb = any(self._is_verb(place) for place in range(len(self.items)))

    def claims(self) -> Iterator[Claim]:
        answered = set()
        for place, item in enumerate(self.items):
            read = {Role.OPTION: self._options, Role.NAME: self._targets}.get(item.role)
            for claim in read(place, item) if read else ():
                answered.add(claim.question)
                yield replace(claim, trust=Trust.DENIED) if self.is_denied(place) else claim
        if not self.clause.has(Role.NOT, Role.INSTEAD):
            yield from self._unknown_answers(answered)

    def is_denied(self, place: int) -> bool:
        earlier = self.clause.before(place)
        if earlier and earlier.role == Role.INSTEAD:
            return True
        negations = [at for at, item in enumerate(self.items) if item.role == Role.NOT]
        # «Атакую не глядя» is an attack, and «атаковать не буду» is none.
        stands = negations and any(
            self._is_verb(at) and is_first_person(self.items[at]) for at in range(negations[0])
        )
        return bool(negations) and (negations[0] < place or not stands)

    def _is_verb(self, place: int) -> bool:
        """Whether the option here is said to be done, whatever words follow."""
        item, earlier = self.items[place], self.clause.before(place)
        if item.role != Role.OPTION or item.is_misspelt or item.word in EVERYDAY:
            return False
        lead = [each.role for each in self.items[:place]]
        if Role.UNKNOWN in lead and not (item.word in VERBS and is_first_person(item)):
            return False
        if earlier and earlier.role == Role.ME and Role.UNKNOWN in lead:  # «жаль я атакую»
            return False
        if item.word in VERBS:
            is_noun = item.word.isascii() and not item.word.endswith("ing")
            aims = self.clause.role_at(place + 1) == Role.NAME
            if self._has_odd_object(place):
                return False
            return not is_noun or aims or bool(earlier and earlier.role in {Role.ME, Role.NAME})
        return Role.USE in lead and item.term.rank > Rank.PART

    def _has_odd_object(self, place: int) -> bool:
        """«Бью тревогу», «блокирую телефон», "hitting the road"."""
        following = (item for item in self.items[place + 1 :] if item.role != Role.FILLER)
        word = next(following, None)
        if word is None or word.role != Role.UNKNOWN or self.clause.has(Role.NAME):
            return False
        if self.items[place + 1].word in {"the", "a", "my"}:
            return True
        return not (word.is_capital or MANNER.search(word.word))

    def _options(self, place: int, item: Item) -> Iterator[Claim]:
        terms = [term for term in item.terms if term.question in self.labels] or item.terms
        answers = dict.fromkeys((term.question, term.value) for term in terms)
        question = terms[0].question
        is_labelled = question in self.labels
        if question in self.terms.hints.provisional:
            yield from self._provision(place, question, terms[0].value)
        elif not self._is_only_spoken_of(place, item, is_labelled=is_labelled):
            is_sure = len(answers) == 1 and self._is_meant(place, item, is_labelled=is_labelled)
            for question, value in answers:
                yield Claim(
                    question=question,
                    value=value,
                    trust=Trust.SURE if is_sure else Trust.MENTIONED,
                    is_labelled=is_labelled,
                    is_general=item.term.is_general,
                    is_firm=is_labelled or (self.has_verb and is_first_person(item)),
                    mark=self._times() if self.terms.series_of(question) else None,
                )

    def _is_only_spoken_of(self, place: int, item: Item, *, is_labelled: bool) -> bool:
        """«От атаки», «+1 к атаке» and «Атака: 57» declare no attack."""
        earlier = self.clause.before(place)
        if item.word in VERBS and not item.word.isascii():
            return False
        if earlier and earlier.word in NOT_DEALING and item.term.is_general:
            return True
        if " ".join(item.term.words) in DEFENCE.phrases and self._strikes_before(place):
            return True
        if earlier and earlier.role in {Role.AWAY, Role.THEIRS} and earlier.word != "for":
            # «Бью его Лепестком» has both its target and its move.
            return earlier.role == Role.AWAY or not self.has_verb or item.term.is_deed
        if earlier and earlier.role == Role.NAME and earlier.word.endswith("'s"):
            return True
        if earlier and earlier.role == Role.TOWARDS:
            is_bonus = self.clause.role_at(place - 2) == Role.NUMBER
            is_against = earlier.word in {"против", "against", "vs"}
            is_answered = earlier.word == "на" and item.term.is_deed  # «в ответ на атаку»
            is_spent = self.clause.has(Role.USE) and not self.clause.has(Role.POINTS, Role.POINT)
            return (
                is_bonus
                or is_against
                or (is_answered and (not is_spent or self._has_other_option(item)))
            )
        is_caption = self.clause.role_at(place + 1) in {Role.COLON, Role.NUMBER}
        is_caption &= self._is_rolled(place) and not is_labelled
        return is_caption and item.term.is_deed and self._is_die(item)

    def _strikes_before(self, place: int) -> bool:
        verbs = (it for it in self.items[:place] if it.role == Role.OPTION and it.word in VERBS)
        return any(verb.term.is_general for verb in verbs)

    def _has_other_option(self, item: Item) -> bool:
        return any(each.role == Role.OPTION and each is not item for each in self.items)

    def _is_die(self, item: Item) -> bool:
        return len(item.term.words) == 1 and not stems(item.word).isdisjoint(self.dice)

    def _is_rolled(self, place: int) -> bool:
        after = place + 1 + (self.clause.role_at(place + 1) == Role.COLON)
        role = self.clause.role_at(after)
        return role == Role.DIE or (role == Role.NUMBER and not self.items[after].is_signed)

    def _is_meant(self, place: int, item: Item, *, is_labelled: bool) -> bool:
        is_noun = self.clause.role_at(place - 1) == Role.TOWARDS
        is_bent = not (item.is_exact or is_noun) and len(item.term.words) == 1
        if is_bent and NOT_A_DEED.search(item.word):
            return False
        if item.term.rank == Rank.PART and item.term.question == MOVE:
            is_quoted = self.clause.role_at(place - 1) == Role.QUOTE
            if not (is_labelled or is_quoted or (item.is_capital and place)):
                return False
        is_thing = place and self.items[place - 1].word in {"a", "an"}  # "going on a trip"
        is_thing = is_thing and item.term.rank == Rank.OWN and not item.term.is_general
        if (is_thing and not self.clause.has(Role.NAME)) or self._has_other_doer(place, item):
            return False
        if is_labelled and Role.UNKNOWN not in (each.role for each in self.items[:place]):
            return item.term.rank > Rank.PART or self.clause.is_plain
        is_aimed = item.word in AIMED and self.clause.role_at(place + 1) == Role.NAME
        if item.word in EVERYDAY and len(item.term.words) == 1 and not is_aimed:
            is_alone = not self._has_other_option(item)
            is_all_known = all(clause.is_plain for clause in self.sentence.clauses)
            return (
                is_all_known
                and is_alone
                and not self.clause.has(Role.NAME, Role.THEIRS, Role.OTHER)
            )
        is_whole_name = len(item.term.words) > 1 and self.has_verb
        return self.clause.is_plain or self._is_verb(place) or is_whole_name

    def _has_other_doer(self, place: int, item: Item) -> bool:
        """«Атакует Кузнец», «меня атакует», "attack me"."""
        if is_first_person(item) or self.clause.has(Role.ME):
            return False
        is_named = THIRD_PERSON.search(item.word) and any(
            each.role == Role.OTHER or (each.role == Role.NAME and each.is_exact)
            for each in self.items[place + 1 :]
        )
        is_at_me = self.clause.has(Role.AT_ME) and all(each.word != "у" for each in self.items)
        return bool(is_named) or is_at_me

    def _provision(self, place: int, question: str, value: str) -> Iterator[Claim]:
        """«На второй ране отдаю хитрость», but not «хитрость 2» or «кидаю хитрость»."""
        is_cued = any(
            item.role == Role.LABEL and item.term.question == question
            for item in self.sentence.items
        )
        is_die = self.clause.has(Role.ROLL) or self._is_rolled(place)
        if is_cued and (question in self.labels or not is_die):
            earlier = self.clause.before(place)
            is_odd = earlier and earlier.role in {Role.UNKNOWN, Role.AWAY} and not self._mark()
            is_sure = not is_odd and (question in self.labels or self._is_listed())
            yield Claim(
                question=question,
                value=value,
                trust=Trust.SURE if is_sure else Trust.HEDGED,
                is_firm=is_sure and self._mark() is not None,
                mark=self._mark(),
            )

    def _is_listed(self) -> bool:
        return self.clause.is_plain or self._mark() is not None

    def _mark(self) -> int | None:
        """The number in this clause, or in an "if" just before it."""
        clauses = self.sentence.clauses
        place = next(at for at, clause in enumerate(clauses) if clause is self.clause)
        earlier = [it for it in clauses[max(place - 1, 0) : place] if not it.has(Role.OPTION)]
        marks = (
            item.number
            for clause in (self.clause, *earlier)
            for at, item in enumerate(clause.items)
            if item.role == Role.NUMBER
            and {clause.role_at(at - 1), clause.role_at(at + 1)} & {Role.TOWARDS, Role.UNKNOWN}
        )
        return next(marks, None)

    def _times(self) -> int | None:
        if self.clause.has(Role.TWICE):
            return 2
        if self.clause.has(Role.STAT, Role.DIE, Role.ROLL):
            return None
        counts = (it for it in self.items if it.role == Role.NUMBER and not it.is_signed)
        return next((item.number for item in counts), None)

    def _targets(self, place: int, item: Item) -> Iterator[Claim]:
        earlier = self.clause.before(place)
        role = earlier.role if earlier else None
        named = dict.fromkeys(term.value for term in item.terms)
        if len(named) > 1:
            named.pop(self.fighter, None)
        is_doer = self.fighter in named and role is None
        is_foe = role == Role.WITH and any(it.word in MUTUAL for it in self.items[:place])
        if is_doer or (role in {Role.AWAY, Role.WITH} and not is_foe):
            return
        is_labelled = TARGET in self.labels
        is_aimed = is_labelled or self.clause.has(Role.OPTION, Role.USE) or role == Role.TOWARDS
        is_one_more = len(self.items) == 1 and self.clause.joint is not None
        if is_one_more and not (self.clause.follows(Role.AND) or not item.is_exact):
            is_one_more = self.clause.joint is not None and self.clause.joint.word == "("
        if not (is_aimed or is_one_more or self.is_denied(place)):
            return
        is_sure = len(named) == 1 and role != Role.UNKNOWN and not item.word.endswith("'s")
        is_sure &= self.clause.is_plain or self.has_verb or is_labelled
        is_sure &= not any(
            self._has_other_doer(at, each) or self._is_only_spoken_of(at, each, is_labelled=False)
            for at, each in enumerate(self.items[:place])
            if each.role == Role.OPTION
        )
        for fighter in named:
            trust = Trust.SURE if is_sure else Trust.MENTIONED
            yield Claim(question=TARGET, value=fighter, trust=trust, is_labelled=is_labelled)

    def _unknown_answers(self, answered: Collection[str]) -> Iterator[Claim]:
        """A technique that the fighter has not must not pass for a punch."""
        is_quoted = any(
            item.role == Role.QUOTE and self.clause.role_at(place + 1) == Role.UNKNOWN
            for place, item in enumerate(self.items)
        )
        is_named = any(it.role == Role.UNKNOWN and it.is_capital for it in self.items[1:])
        is_used = self.has_verb or self.clause.has(Role.USE)
        asked = self.labels | ({MOVE} if is_used and (is_quoted or is_named) else set())
        if self.clause.has(Role.UNKNOWN, Role.DIE):
            for question in sorted(asked - {TARGET, *answered}):
                if question != ACTION or not answered:
                    yield Claim(question=question, value=None, trust=Trust.MENTIONED)
