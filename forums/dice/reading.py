"""What was found in a paste."""

from dataclasses import dataclass
from enum import IntEnum


class Form(IntEnum):
    """How a roll is written, from the weakest sign that dice were thrown to the strongest."""

    NOTE = 1  # реакция 5
    WORDS = 2  # выпало 5
    NOTATION = 3  # 1d6 = 5
    ROLLER = 4  # a dice tag, or a known roller's own wording


@dataclass(frozen=True)
class Post:
    """One post of a paste. Its digest is the same whenever that post is pasted the same way.

    A post with no header and hardly any words is not `distinctive`: an honest new roll of the
    same faces gives the same digest.
    """

    number: int
    author: str
    digest: str
    distinctive: bool
    edited: bool
    account: str = ""  # who posted it, when the author is a mask


@dataclass(frozen=True)
class Dice:
    """One group of dice: its faces, or else only their `total`. Neither includes a modifier."""

    sides: int | None
    faces: tuple[int, ...] = ()
    total: int | None = None
    count: int | None = None
    mixed: tuple[int, ...] = ()  # the sides of each die, in a total of unlike dice


@dataclass(frozen=True, kw_only=True)
class PastedRoll(Dice):
    post: Post
    author: str  # whom the roller names, or else the post's author; empty when unknown
    label: str  # the reason given to the roller, or the few words beside the roll
    lead: str  # the text between the post's previous roll and this one
    doubt: str = ""  # why the GM must be asked about it
    place: int = 0  # among the post's rolls
    is_in_order: bool = True  # False after a roll of its post that is unread or in doubt
    form: Form = Form.NOTATION
    reason: str = ""  # the part of the label that is inside the roll itself
    after: str = ""  # the part of the label that follows the roll
    tail: str = ""  # the start of the text between that and the next roll


@dataclass(frozen=True)
class Reading:
    rolls: tuple[PastedRoll, ...] = ()
    doubtful: tuple[PastedRoll, ...] = ()
    warnings: tuple[str, ...] = ()
    no_rolls: tuple[str, ...] = ()  # the one of the warnings that says so


def describe(dice: Dice) -> str:
    """The dice as a person would note them: `2d6: 5, 3`, `2d6 = 8`, or `5` for an unnamed die."""
    name = "+".join(f"d{sides}" for sides in dice.mixed)
    if dice.sides:
        name = f"{dice.count or ''}d{dice.sides}"
    if not dice.faces:
        return f"{name} = {dice.total}" if name else str(dice.total)
    faces = ", ".join(map(str, dice.faces))
    return f"{name}: {faces}" if name else faces


def about(source: Post | PastedRoll, warning: str) -> str:
    """A warning under its author's name, if that is known."""
    return f"{source.author}: {warning}" if source.author else warning
