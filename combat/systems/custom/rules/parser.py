"""From a formula's text to its tree, by recursive descent. It knows no system's names."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar, cast

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.limits import MAX_BRACKETS, MAX_FORMULA, MAX_WHOLE
from combat.systems.custom.rules.names import BUILT_IN, OWNERS, spellings, unknown, word_key
from combat.systems.custom.rules.syntax import Formula, Node, Number, Whose
from combat.systems.custom.rules.tokens import Token, tokens_of
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.phrases import ngettext

T = TypeVar("T")

FUNCTIONS = spellings(
    if_="если",
    min="мин",
    max="макс",
    down="вниз",
    up="вверх",
    nearest="округлить",
    abs="модуль",
    mod="остаток",
    full="полное",
    best="лучшие",
    worst="худшие",
    successes="успехи",
    natural="кубики",
)
ON_DICE = frozenset({"best", "worst", "successes"})
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_ARGUMENTS = {"if": 3, "mod": 2} | dict.fromkeys(ON_DICE, 2)  # the others take one
_DECIMAL_COMMA = re.compile(r"(?<![0-9])(?P<a>[0-9]+),(?P<b>[0-9]+)")


def parse(text: str) -> Formula:
    if len(text) > MAX_FORMULA:
        raise Refusal(_("A formula has at most %(limit)s characters.") % {"limit": MAX_FORMULA})
    if not text.strip():
        raise Refusal(_("The formula is empty."))
    return Formula(text, _Parser(text).whole())


class _Parser:
    """One method for each strength of binding, from the loosest."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokens_of(text)
        self.place = 0
        self.depth = 0

    def whole(self) -> Node:
        node = self._either()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    def _either(self) -> Node:
        return self._logic("or", self._both)

    def _both(self) -> Node:
        return self._logic("and", self._negation)

    def _negation(self) -> Node:
        if not (word := self._take("not")):
            return self._comparison()
        operand = self._nested(self._negation)
        return syntax.Call(word.start, operand.end, (operand,), "not")

    def _comparison(self) -> Node:
        left = self._sum()
        if not (sign := self._take(*COMPARISONS)):
            return left
        right = self._sum()
        if self._take(*COMPARISONS):
            raise Refusal(_("Compare two things at a time, as in “1 < x and x < 5”."))
        return syntax.Comparison(left.start, right.end, (left, right), sign.key)

    def _sum(self) -> Node:
        terms, signs = self._chain(self._product, "+", "-")
        if len(terms) == 1:
            return terms[0]
        factors = tuple(-1 if sign == "-" else 1 for sign in signs)
        return syntax.Sum(terms[0].start, terms[-1].end, terms, factors)

    def _product(self) -> Node:
        factors, signs = self._chain(self._signed, "*", "/")
        if len(factors) == 1:
            return factors[0]
        divides = tuple(sign == "/" for sign in signs)
        return syntax.Product(factors[0].start, factors[-1].end, factors, divides)

    def _signed(self) -> Node:
        if not (sign := self._take("+", "-")):
            return self._dice()
        operand, factor = self._nested(self._signed), -1 if sign.key == "-" else 1
        if isinstance(operand, syntax.Constant):
            return syntax.Constant(sign.start, operand.end, factor * operand.value)
        return syntax.Sum(sign.start, operand.end, (operand,), (factor,))

    def _dice(self) -> Node:
        first = self._next
        count = (
            syntax.Constant(first.start, first.start, 1) if first.kind == "die" else self._atom()
        )
        if self._next.kind != "die":
            return count
        die = self._advance()
        sides = syntax.Constant(die.start + 1, die.end, _number(die)) if die.key else self._atom()
        return syntax.Dice(count.start, sides.end, count, sides)

    def _atom(self) -> Node:
        if opening := self._take("("):
            inner = self._nested(self._either)
            return replace(inner, start=opening.start, end=self._close().end)
        if self._next.kind not in {"number", "quoted", "word"}:
            raise self._unexpected()
        token = self._advance()
        if token.kind == "number":
            return syntax.Constant(token.start, token.end, _number(token))
        if token.kind == "quoted":
            key = word_key(token.key)
            return syntax.Quoted(token.start, token.end, token.key, key, token.start + 1)
        return self._call(token) if self._take("(") else self._name(token)

    def _name(self, first: Token) -> Node:
        name, whose = first, "own"
        if first.key in OWNERS:
            if not self._take(".") or self._next.kind != "word":
                cause = _("After “%(word)s” come a dot and a name, as in “%(word)s.health”.")
                raise Refusal(cause % {"word": first.text})
            name, whose = self._advance(), OWNERS[first.key]
        elif self._take("."):
            cause = _("Only “target”, “actor” or “other” can stand before a dot, not “%(name)s”.")
            raise unknown(cause, first.text, OWNERS)
        key = BUILT_IN.get(name.key, name.key)
        return syntax.Name(first.start, name.end, name.text, key, name.start, cast(Whose, whose))

    def _call(self, name: Token) -> Node:
        if name.key not in FUNCTIONS:
            raise unknown(_("There is no function “%(name)s”."), name.text, FUNCTIONS)
        arguments, _commas = self._nested(lambda: self._chain(self._either, ";", ","))
        end = self._close().end
        self._check_commas(name.end, end)
        call = syntax.Call(name.start, end, arguments, FUNCTIONS[name.key])
        _check_arguments(call, name.text)
        return call

    def _check_commas(self, start: int, end: int) -> None:
        quotations = [each for each in self.tokens if each.kind == "quoted"]
        for found in _DECIMAL_COMMA.finditer(self.text, start, end):
            if not any(each.start < found.start() < each.end for each in quotations):
                cause = _(
                    "“%(a)s,%(b)s” could be one number or two. "
                    "Write “%(a)s.%(b)s” or “%(a)s; %(b)s”."
                )
                raise Refusal(cause % found.groupdict())

    def _logic(self, word: str, operand: Callable[[], Node]) -> Node:
        operands, _words = self._chain(operand, word)
        if len(operands) == 1:
            return operands[0]
        return syntax.Call(operands[0].start, operands[-1].end, operands, word)

    def _chain(
        self, operand: Callable[[], Node], *signs: str
    ) -> tuple[tuple[Node, ...], list[str]]:
        """Operands, and the sign before each."""
        operands, before = [operand()], [""]
        while sign := self._take(*signs):
            before.append(sign.key)
            operands.append(operand())
        return tuple(operands), before

    def _nested(self, read: Callable[[], T]) -> T:
        self.depth += 1
        if self.depth > MAX_BRACKETS:
            cause = _("Brackets and signs lie at most %(limit)s deep.")
            raise Refusal(cause % {"limit": MAX_BRACKETS})
        inner = read()
        self.depth -= 1
        return inner

    def _close(self) -> Token:
        if closing := self._take(")"):
            return closing
        if self._next.kind == "end":
            raise Refusal(_("A bracket is not closed."))
        raise self._unexpected()

    @property
    def _next(self) -> Token:
        return self.tokens[self.place]

    def _advance(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def _take(self, *signs: str) -> Token | None:
        return self._advance() if self._next.kind == "sign" and self._next.key in signs else None

    def _unexpected(self) -> Refusal:
        found, last = self._next, self.tokens[self.place - 1]
        if found.kind == "end":
            cause = _("A number or a name must follow “%(last)s”.")
        elif found.kind == last.kind == "word":
            cause = _(
                "A sign is missing between “%(last)s” and “%(found)s”. "
                "If that is one name, write “%(last)s_%(found)s”."
            )
        elif found.text == ")" and not self.depth:
            cause = _("A bracket is closed that was never opened.")
        elif not self.place:
            cause = _("A formula cannot start with “%(found)s”.")
        else:
            cause = _("“%(found)s” cannot follow “%(last)s”.")
        return Refusal(cause % {"found": found.text, "last": last.text})


def _number(token: Token) -> Number:
    value = Fraction(token.key)
    if value > MAX_WHOLE or value.denominator > MAX_WHOLE:
        cause = _("“%(number)s” is too long. A number is at most %(limit)s.")
        raise Refusal(cause % {"number": token.text, "limit": MAX_WHOLE})
    return value.numerator if value.denominator == 1 else value


def _check_arguments(call: syntax.Call, written: str) -> None:
    given, wanted = len(call.operands), _ARGUMENTS.get(call.function, 1)
    if call.function in {"min", "max"}:
        cause = _("“%(name)s” takes two numbers or more, with “;” between them.") * (given < 2)
    elif given != wanted:
        cause = ngettext(
            "“%(name)s” takes %(count)s thing in its brackets.",
            "“%(name)s” takes %(count)s things in its brackets, with “;” between them.",
            wanted,
        )
    elif call.function in ON_DICE and not isinstance(call.operands[1], syntax.Dice):
        cause = _("“%(name)s” takes a number and then dice, as in “%(name)s(2; 3d6)”.")
    else:
        cause = ""
    if cause:
        raise Refusal(cause % {"name": written, "count": wanted})
