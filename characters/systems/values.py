"""What shared code and a system hand each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Generic, Literal, TypeVar

from characters.models import Entry

B = TypeVar("B")


@dataclass(frozen=True, kw_only=True)
class Dossier(Generic[B]):
    """All that a sheet's numbers depend on."""

    build: B
    entries: tuple[Entry, ...] = ()
    rules: Any  # the system's house rules
    today: date

    def with_build(self, build: B) -> "Dossier[B]":
        return replace(self, build=build)

    def entries_of(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind in kinds]


@dataclass(frozen=True)
class Figure:
    """One line of a sheet. The page, the post, the card and the history are drawn from these."""

    label: str
    value: str
    how: str = ""
    group: Literal["stat", "derived", "detail"] = "detail"
    die: int = 0  # the sides of the die that it gives
    bar: tuple[int, int] | None = None  # what is left of a pool, and its maximum

    @property
    def text(self) -> str:
        return f"{self.value} (d{self.die})" if self.die else self.value


@dataclass(frozen=True)
class Standing:
    """A character's condition, where it is anything but well."""

    label: str = ""
    can_fight: bool = True


@dataclass(frozen=True)
class Outcome:
    """How a fight left one fighter."""

    status: str
    pools: Mapping[str, int] = field(default_factory=dict)
    rises: bool | None = None


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
