"""A formula as a player would read it.

A GM's names cannot be declined, so every phrase here leaves them in the nominative.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from django.utils.formats import number_format

from combat.systems.custom.describing.context import Context, Person
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.syntax import Call, Constant, Formula, Name, Node, Number, Quoted
from forums.phrases import Phrase, pgettext, pgettext_lazy

WHO: dict[Person, Phrase] = {
    "actor": pgettext_lazy("who does it", "the actor"),
    "target": pgettext_lazy("who does it", "the target"),
    "fighter": pgettext_lazy("who does it", "the fighter"),
}
WHOSE: dict[Person, Phrase] = {
    "actor": pgettext_lazy("whose it is", "the actor"),
    "target": pgettext_lazy("whose it is", "the target"),
    "fighter": pgettext_lazy("whose it is", "the fighter"),
    "other": pgettext_lazy("whose it is", "the opponent"),
    "roller": pgettext_lazy("whose it is", "the roller"),
}
_OF_ONE: dict[str, Phrase] = {
    "down": pgettext_lazy("formula", "%(number)s, rounded down"),
    "up": pgettext_lazy("formula", "%(number)s, rounded up"),
    "nearest": pgettext_lazy("formula", "%(number)s, rounded to the nearest"),
    "abs": pgettext_lazy("formula", "%(number)s, without its sign"),
}
_OF_MANY: dict[str, Phrase] = {
    "min": pgettext_lazy("formula", "the lowest of (%(numbers)s)"),
    "max": pgettext_lazy("formula", "the highest of (%(numbers)s)"),
}
_OF_DICE: dict[str, Phrase] = {
    "best": pgettext_lazy("formula", "the best %(number)s of %(dice)s"),
    "worst": pgettext_lazy("formula", "the worst %(number)s of %(dice)s"),
    "successes": pgettext_lazy("formula", "the number of dice in %(dice)s that show %(number)s+"),
}
_ONE_DIE: dict[str, Phrase] = {
    "best": pgettext_lazy("formula", "the best die of %(dice)s"),
    "worst": pgettext_lazy("formula", "the worst die of %(dice)s"),
}
_SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Binding(IntEnum):
    """How firmly a piece holds together. Where a firmer one is needed, it gets brackets."""

    PHRASE = 0
    SUM = 1
    PRODUCT = 2
    TERM = 3


class _Piece(NamedTuple):
    text: str
    binding: Binding = Binding.PHRASE


def in_words(formula: Formula, context: Context, binding: Binding = Binding.PHRASE) -> str:
    return _Reader(context.facing(formula)).number(formula.tree, binding)


def as_clause(formula: Formula, context: Context) -> str:
    """A formula that holds or does not, to stand after "if"."""
    return _Reader(context.facing(formula)).clause(formula.tree)


def figure(number: Number) -> str:
    exact = Decimal(number.numerator) / number.denominator
    return (str(exact) if number.denominator == 1 else number_format(exact)).replace("-", "−")


@dataclass(frozen=True)
class _Reader:
    context: Context
    _told: dict[tuple[str, str], str] = field(default_factory=dict)  # translating is slow

    def number(self, node: Node, binding: Binding = Binding.SUM) -> str:
        piece = self._piece(node)
        return piece.text if piece.binding >= binding else f"({piece.text})"

    def clause(self, node: Node, *, holds: bool = True) -> str:
        match node:
            case Call(function="not"):
                return self.clause(node.operands[0], holds=not holds)
            case Call(function="or") if holds and (told := self._one_of(node)):
                return told
            case Call(function="and" | "or"):
                is_all = (node.function == "and") == holds
                word = pgettext("formula", "and") if is_all else pgettext("formula", "or")
                return f" {word} ".join(self._inner_clause(each, holds) for each in node.operands)
            case syntax.Comparison():
                return self._comparison(node, node.sign if holds else _OPPOSITE[node.sign])
            case Name(key="mutual") if holds:
                return pgettext("formula", "it is an exchange of blows")
            case Name(key="mutual"):
                return pgettext("formula", "it is not an exchange of blows")
            case Name() if node.key in self.context.names.conditions:
                if holds:
                    template = pgettext("formula", "%(owner)s has the condition “%(name)s”")
                else:
                    template = pgettext("formula", "%(owner)s lacks the condition “%(name)s”")
                return template % {"owner": self._holder(node), "name": self._spelt(node)}
        return f"{self.number(node)} {'≠' if holds else '='} 0"

    def _inner_clause(self, node: Node, holds: bool) -> str:
        text = self.clause(node, holds=holds)
        while isinstance(node, Call) and node.function == "not":
            node = node.operands[0]
        return f"({text})" if isinstance(node, Call) and node.function in {"and", "or"} else text

    def _one_of(self, node: Call) -> str:
        """Several options of one choice name the choice once."""
        picks, options = set(), []
        for each in node.operands:
            match each:
                case syntax.Comparison(sign="=", operands=[Name() as pick, Quoted() as option]):
                    picks.add((pick.key, pick.whose))
                    options.append(self.context.names.option(pick.key, option.written))
                case _:
                    return ""
        if len(picks) > 1 or pick.key in self.context.names.many:
            return ""
        others = (pgettext("formula", "or “%(option)s”") % {"option": it} for it in options[1:])
        return " ".join((self.clause(node.operands[0]), *others))

    def _comparison(self, node: syntax.Comparison, sign: str) -> str:
        pick, option = sorted(node.operands, key=lambda side: isinstance(side, Quoted))
        if not (isinstance(pick, Name) and isinstance(option, Quoted) and sign in {"=", "!="}):
            return f" {_SIGNS[sign]} ".join(map(self.number, node.operands))
        if pick.key in self.context.names.many:
            has = pgettext("formula", "%(owner)s has “%(option)s” (%(name)s)")
            lacks = pgettext("formula", "%(owner)s lacks “%(option)s” (%(name)s)")
            details = {"owner": self._holder(pick), "name": self._spelt(pick)}
        else:
            has = pgettext("formula", "%(name)s is “%(option)s”")
            lacks = pgettext("formula", "%(name)s is not “%(option)s”")
            details = {"name": self.number(pick)}
        details["option"] = self.context.names.option(pick.key, option.written)
        return (has if sign == "=" else lacks) % details

    def _piece(self, node: Node) -> _Piece:
        if self._is_clause(node):
            return self._cases([(Constant(0, 0, 1), node)], Constant(0, 0, 0))
        match node:
            case Constant():
                return _Piece(figure(node.value), Binding.SUM if node.value < 0 else Binding.TERM)
            case Quoted():
                return _Piece(f"“{node.written}”", Binding.TERM)
            case Name():
                return _Piece(self._name(node), Binding.TERM)
            case syntax.Dice():
                return _Piece(f"{self._size(node.count)}d{self._size(node.sides)}", Binding.TERM)
            case syntax.Sum():
                return _Piece(self._sum(node), Binding.SUM)
            case syntax.Product():
                return _Piece(self._product(node), Binding.PRODUCT)
        assert isinstance(node, Call)
        return self._call(node)

    def _is_clause(self, node: Node) -> bool:
        if isinstance(node, Name):
            return node.key == "mutual" or node.key in self.context.names.conditions
        is_logic = isinstance(node, Call) and node.function in {"and", "or", "not"}
        return is_logic or isinstance(node, syntax.Comparison)

    def _sum(self, node: syntax.Sum) -> str:
        first, *rest = node.operands
        text = (
            self.number(first) if node.signs[0] > 0 else "−" + self.number(first, Binding.PRODUCT)
        )
        for sign, term in zip(node.signs[1:], rest, strict=True):
            text += (" + " if sign > 0 else " − ") + self.number(term, Binding.PRODUCT)
        return text

    def _product(self, node: syntax.Product) -> str:
        first, *rest = node.operands
        text = self.number(first, Binding.SUM if isinstance(first, Constant) else Binding.PRODUCT)
        for divides, factor in zip(node.divides[1:], rest, strict=True):
            text += (" / " if divides else " × ") + self.number(factor, Binding.TERM)
        return text

    def _size(self, node: Node) -> str:
        text = self.number(node, Binding.PHRASE)
        return text if text.isdecimal() else f"({text})"

    def _call(self, node: Call) -> _Piece:
        function = node.function
        match function, node.operands:
            case "if", _:
                cases, rest = [], node
                while True:
                    test, then, otherwise = rest.operands
                    cases.append((then, test))
                    if not (isinstance(otherwise, Call) and otherwise.function == "if"):
                        return self._cases(cases, otherwise)
                    rest = otherwise
            case "min" | "max", _:
                return self._extreme(node)
            case "mod", [dividend, divisor]:
                division = self._product(syntax.Product(0, 0, (dividend, divisor), (False, True)))
                template = pgettext("formula", "the remainder of (%(division)s)")
                return _Piece(template % {"division": division}, Binding.TERM)
            case "full", [Name() as pool]:
                full = pgettext("formula", "full %(pool)s") % {"pool": self._spelt(pool)}
                return _Piece(self._owned(full, pool), Binding.TERM)
            case "natural", [Name() as roll]:
                dice = pgettext("formula", "dice total in “%(roll)s”") % {"roll": self._spelt(roll)}
                return _Piece(self._owned(dice, roll), Binding.TERM)
            case _, [Constant(value=1), syntax.Dice() as thrown] if function in _ONE_DIE:
                return _Piece(_ONE_DIE[function] % {"dice": self.number(thrown)})
            case _, [count, thrown]:
                details = {"number": self._size(count), "dice": self.number(thrown)}
                return _Piece(_OF_DICE[function] % details)
        inner = self.number(node.operands[0])
        if function in _OF_ONE:
            return _Piece(_OF_ONE[function] % {"number": inner})
        return _Piece(f"{function}({inner})", Binding.TERM)  # a draft's mistake

    def _cases(self, cases: Sequence[tuple[Node, Node]], otherwise: Node) -> _Piece:
        first = pgettext("formula", "%(number)s if %(test)s")
        later = pgettext("formula", "else %(number)s if %(test)s")
        told = [
            (later if place else first) % {"number": self.number(then), "test": self.clause(test)}
            for place, (then, test) in enumerate(cases)
        ]
        told.append(pgettext("formula", "else %(number)s") % {"number": self.number(otherwise)})
        return _Piece(("; " if len(cases) > 1 else ", ").join(told))

    def _extreme(self, node: Call) -> _Piece:
        if not (limited := _limited(node)):
            numbers = "; ".join(map(self.number, node.operands))
            return _Piece(_OF_MANY[node.function] % {"numbers": numbers}, Binding.TERM)
        inner, limit = limited
        limits = {node.function: limit}
        if isinstance(inner, Call) and (second := _limited(inner)):
            both = {inner.function: second[1], **limits}
            if len(both) == 2 and both["max"] <= both["min"]:
                inner, limits = second[0], both
        if len(limits) == 2:
            template = pgettext("formula", "%(number)s, but from %(max)s to %(min)s")
        elif node.function == "max":
            template = pgettext("formula", "%(number)s, but at least %(max)s")
        else:
            template = pgettext("formula", "%(number)s, but at most %(min)s")
        figures = {function: figure(number) for function, number in limits.items()}
        return _Piece(template % {"number": self.number(inner), **figures})

    def _name(self, name: Name) -> str:
        if (known := (name.key, name.whose)) not in self._told:
            self._told[known] = self._owned(self._spelt(name), name)
        return self._told[known]

    def _spelt(self, name: Name) -> str:
        if name.key == "round":
            return pgettext("formula", "the round's number")
        if name.key == "action":
            return pgettext("formula", "first action")
        known = self.context.names.parts.get(name.key) or self.context.roll_names.get(name.key)
        return known or name.written.replace("_", " ")

    def _owned(self, text: str, name: Name) -> str:
        if name.key == "round" or not (owner := self.context.owner(name)):
            return text
        return pgettext("formula", "%(owner)s's %(name)s") % {"owner": WHOSE[owner], "name": text}

    def _holder(self, name: Name) -> Phrase:
        return WHOSE[self.context.owner(name) or "fighter"]


def _limited(node: Call) -> tuple[Node, Number] | None:
    """`max(1; x)` is x with a limit of 1."""
    match node.function, node.operands:
        case ("min" | "max", [Constant(value=limit), inner] | [inner, Constant(value=limit)]):
            return inner, limit
    return None
