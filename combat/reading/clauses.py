"""A passage as sentences and clauses, with each word known by its role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from combat.reading.grammar import ROLES, Role, number_in
from combat.reading.terms import Term, Terms
from combat.reading.thesaurus import ATTACK, listed
from combat.reading.words import DIE, Token, tokens_of

_ENDS = {".", "!", "?", "…"}
_STRIKING = frozenset(listed(ATTACK.verbs))
_ORDINAL = r"(?:втор|треть|четв[её]рт|пят|шест|последн)[ое]м|[2-9](?:-?о?м)?"
_REWRITES = [
    (re.compile(r"\b(ловк|реакц?|сил|лов|очк|след|str|agi|dex|vs)\.(?= ?[-+,0-9a-zа-я])"), r"\1"),
    (re.compile(r"\(([-+]?[0-9]{1,3})\)"), r" \1"),
    (re.compile(r"\b(?:как только|после того,? как|as soon as|as long as)\b", re.I), "if"),
    (re.compile(r"\b(?:то есть|i mean|never mind|on second thoughts?)\b", re.I), "actually"),
    (re.compile(r"\bкак и\b", re.I), "like"),
    (re.compile(r"\b(?:как (?:обычно|всегда)|as always)\b", re.I), "again"),
    (re.compile(r"\bна (?:этот|сей) (?:раз|ход|раунд)\b", re.I), "now"),
    (re.compile(r"\bчерез (?:\w+ )?(?:раунд|ход)(?:а|ов)?\b", re.I), "later"),
    (re.compile(rf"\b(?:во?|на) (?:{_ORDINAL}) (?:раунде|ходу)\b", re.I), "maybe"),
    (re.compile(r"\b(?:(?:при|в случае) ранени[ия]|если (?:меня )?ранят)\b", re.I), "if"),
    (re.compile(r"\bпринима(?:ю|ет)(?= \w+ую стойку)", re.I), "use"),
    (re.compile(r"\bв сторону(?= [А-ЯЁ])"), "at"),
    (re.compile(r"\bby(?= \+?[0-9])"), "to"),
    (re.compile(r"\bничего себе\b", re.I), "ого"),
    (re.compile(r"\b([Gg]o(?:es|ing)?) (?:for|after)(?= [A-Z])"), r"\1 at"),
]


@dataclass(frozen=True)
class Item:
    role: Role
    word: str  # the first, if there are several
    terms: tuple[Term, ...] = ()
    is_capital: bool = False
    is_exact: bool = True  # written just as the term is
    is_misspelt: bool = False

    @property
    def term(self) -> Term:
        return self.terms[0]

    @property
    def number(self) -> int:
        return number_in(self.word) or 0

    @property
    def is_signed(self) -> bool:
        return self.role == Role.NUMBER and self.word[0] in "+-"


@dataclass
class Clause:
    items: list[Item] = field(default_factory=list)
    joint: Item | None = None  # what parts it from the clause before

    def has(self, *roles: Role) -> bool:
        return any(item.role in roles for item in self.items)

    def follows(self, role: Role) -> bool:
        return self.joint is not None and self.joint.role == role

    def role_at(self, place: int) -> Role | None:
        return self.items[place].role if 0 <= place < len(self.items) else None

    def before(self, place: int) -> Item | None:
        """The nearest earlier word that means anything."""
        skipped = {Role.FILLER, Role.QUOTE, Role.COLON}
        return next((it for it in reversed(self.items[:place]) if it.role not in skipped), None)

    @property
    def is_plain(self) -> bool:
        """Whether every word is known. Those after "with" only say how a thing is done."""
        for place, item in enumerate(self.items):
            if item.role == Role.WITH and place and item.word.isascii():
                return True
            if item.role == Role.UNKNOWN:
                return False
        return True


@dataclass
class Sentence:
    clauses: list[Clause]
    is_question: bool = False

    def has(self, *roles: Role) -> bool:
        return any(clause.has(*roles) for clause in self.clauses)

    @property
    def items(self) -> list[Item]:
        return [item for clause in self.clauses for item in clause.items]


def sentences_of(text: str, terms: Terms) -> Iterator[Sentence]:
    items: list[Item] = []
    is_question = False
    for item in _items(tokens_of(_simplified(text)), terms):
        if items and items[-1].word in _ENDS and item.word not in _ENDS:
            yield Sentence(_clauses(items), is_question)
            items, is_question = [], False
        items.append(item)
        is_question |= item.word == "?"
    if items:
        yield Sentence(_clauses(items), is_question)


def _simplified(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _items(tokens: Sequence[Token], terms: Terms) -> Iterator[Item]:
    place = 0
    while place < len(tokens):
        word, is_capital = tokens[place]
        if found := terms.at(tokens, place):
            first = found[0]
            written = tuple(token.word for token in tokens[place : place + len(first.words)])
            alike = tuple(term for term in found if term.role == first.role)
            is_misspelt = terms.is_misspelt(word)
            yield Item(first.role, word, alike, is_capital, written == first.words, is_misspelt)
            place += len(written)
            continue
        # Where no action is a plain attack, «бью» only leads up to the name of one.
        role = ROLES.get(word, Role.USE if word in _STRIKING else Role.UNKNOWN)
        if word == DIE or number_in(word) is not None:
            role = Role.DIE if word == DIE else Role.NUMBER
        yield Item(role, word, is_capital=is_capital)
        place += 1


def _clauses(items: Sequence[Item]) -> list[Clause]:
    items = [item for item in items if item.word not in _ENDS]
    clauses = [Clause()]
    for place, item in enumerate(items):
        following = items[place + 1].role if place + 1 < len(items) else Role.COMMA
        if item.role == Role.THEN and following == Role.COMMA:  # «хоррор потом»
            clauses[-1].items.append(Item(Role.LATER, item.word))
        elif item.role in {Role.COMMA, Role.AND, Role.THEN}:
            clauses.append(Clause(joint=item))
        elif item.role in {Role.LABEL, Role.POINTS} and following == Role.COLON:
            is_new_field = clauses[-1].has(Role.OPTION, Role.NAME, Role.STAT)
            clauses += [Clause()] * is_new_field
            clauses[-1].items.append(item)
        else:
            clauses[-1].items.append(item)
    return [clause for clause in clauses if clause.items]
