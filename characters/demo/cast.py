"""The shape of a demo forum's contents."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from forums.records import Json


@dataclass(frozen=True)
class Item:
    kind: str
    name: str
    description: str = ""
    numbers: Json = field(default_factory=dict)
    common: bool = False


@dataclass(frozen=True)
class Role:
    name: str
    description: str
    build: Json
    items: tuple[str, ...] = ()
    details: Json = field(default_factory=dict)
    later: Mapping[str, Json] = field(default_factory=dict)  # a reason -> what it changed


@dataclass(frozen=True)
class Cast:
    emblem: str  # what the portraits show
    items: tuple[Item, ...]
    characters: tuple[Role, ...]
    beasts: tuple[Role, ...]
    applicant: Role
    short_names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Demo:
    """A system's "demo" part: a made-up forum, and its contents on a given day."""

    name: str
    description: str
    cast: Callable[[date], Cast]
    accent: str = ""  # A forum that has one also gets a banner in it.


def effect(kind: str, to: str = "", amount: str = "0", **rest: object) -> Json:
    return {"kind": kind, "to": to, "amount": amount, **rest}
