"""Whose deed a clause tells, and of what time."""

from enum import Enum, auto

from combat.reading.clauses import Clause, Item
from combat.reading.grammar import FIRST_PERSON, SUBORDINATE, Role


class Subject(Enum):
    ME = auto()
    UNCLEAR = auto()
    OTHER = auto()
    PAST = auto()
    FUTURE = auto()


def is_first_person(item: Item) -> bool:
    is_verb = item.role in {Role.OPTION, Role.USE, Role.ROLL} and FIRST_PERSON.search(item.word)
    is_future = item.role == Role.USE and item.word.endswith("у")  # «уйду»
    return item.role == Role.ME or bool(is_verb) or is_future


def subject_of(clause: Clause, before: Subject, fighter: str) -> Subject:
    """Whose deed the clause tells, and of what time. `before` is the last clause's."""
    if clause.has(Role.LATER) or (before == Subject.FUTURE and not clause.has(Role.NOW)):
        return Subject.FUTURE
    is_mine = any(map(is_first_person, clause.items))
    if clause.has(Role.EARLIER) and not any(
        item.role == Role.OPTION and is_first_person(item) for item in clause.items
    ):
        return Subject.PAST
    first = clause.items[0]
    if clause.joint and first.word in SUBORDINATE:
        return Subject.UNCLEAR
    if first.role == Role.UNKNOWN and FIRST_PERSON.search(first.word) and before == Subject.ME:
        is_mine = True  # «отбиваю её атаку»
    for place, item in enumerate(clause.items):
        earlier = clause.before(place)
        is_owner = earlier is not None and earlier.word == "у"
        if is_first_person(item) or (is_owner and item.role == Role.AT_ME):
            return Subject.ME
        if item.role in {Role.OPTION, Role.STAT, Role.LABEL, Role.NUMBER}:
            break
        if item.role == Role.NAME and item.term.value == fighter:
            return Subject.ME
        if item.role == Role.NAME and (is_owner or not (earlier or is_mine)):
            if len(clause.items) == 1:  # spoken to, or one more target
                return before if clause.joint else Subject.UNCLEAR
            return Subject.OTHER if is_owner or item.is_exact else Subject.UNCLEAR
        if item.role == Role.OTHER or (item.role == Role.THEIRS and not is_mine):
            return Subject.OTHER if is_owner else Subject.UNCLEAR
    is_afresh = clause.has(Role.NOW) or clause.role_at(0) in {Role.LABEL, Role.POINTS}
    return Subject.ME if is_afresh and before != Subject.OTHER else before
