"""A formula as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

Number: TypeAlias = int | Fraction
Whose: TypeAlias = Literal["own", "other", "actor", "target"]


@dataclass(frozen=True, slots=True)
class Node:
    start: int  # in the formula's text, with its brackets
    end: int

    @property
    def children(self) -> "tuple[Node, ...]":
        return ()

    def walk(self) -> "Iterator[Node]":
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


@dataclass(frozen=True, slots=True)
class Constant(Node):
    value: Number


@dataclass(frozen=True, slots=True)
class Quoted(Node):
    """An option's or an action's name."""

    written: str
    key: str
    at: int  # where `written` stands


@dataclass(frozen=True, slots=True)
class Name(Node):
    written: str
    key: str
    at: int
    whose: Whose


@dataclass(frozen=True, slots=True)
class Dice(Node):
    count: Node
    sides: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.count, self.sides


@dataclass(frozen=True, slots=True)
class Operation(Node):
    operands: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.operands


@dataclass(frozen=True, slots=True)
class Sum(Operation):
    signs: tuple[int, ...]  # 1 or -1, for each operand


@dataclass(frozen=True, slots=True)
class Product(Operation):
    divides: tuple[bool, ...]  # for each operand


@dataclass(frozen=True, slots=True)
class Comparison(Operation):
    sign: str  # = != < <= > >=


@dataclass(frozen=True, slots=True)
class Call(Operation):
    """A function, or `and`, `or` or `not`, by its English name."""

    function: str


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    tree: Node

    def label(self, node: Node | None = None) -> str:
        """A piece of the formula, or all of it, as a post shows it."""
        node = node or self.tree
        return self.text[node.start : node.end].replace("_", " ")
