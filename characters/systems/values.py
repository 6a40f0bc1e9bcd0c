"""What shared code and a system hand each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Generic, Literal, TypeVar

from characters.models import Entry
from characters.rules.pools import PoolChange
from characters.rules.vocabulary import Vocabulary
from forums.records import Count, Json, Record

B = TypeVar("B")


@dataclass(frozen=True, kw_only=True)
class SheetData(Generic[B]):
    """All that a sheet's numbers depend on."""

    build: B
    entries: tuple[Entry, ...] = ()
    rules: Any  # the system's house rules
    today: date
    # Through it, forms that serve many systems know whose sheet this is.
    vocabulary: Vocabulary | None = field(default=None, compare=False, repr=False)

    def with_build(self, build: B) -> "SheetData[B]":
        return replace(self, build=build)

    @property
    def stamp(self) -> str:
        """The same for two that say the same, however each was come by."""
        entries = [
            (each.pk, each.kind, each.name, each.description, each.numbers, each.common)
            for each in self.entries
        ]
        return repr((self.build, entries, self.rules, self.today))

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


@dataclass(frozen=True, kw_only=True)
class Life:
    """Where a character's story stands. A change in it is news for the forum's recap."""

    titles: tuple[str, ...] = ()  # in the active language
    months: int = 0  # of age
    dead: bool = False
    undead: bool = False
    out_as: str = ""  # in a system that has its own words in place of death


@dataclass(frozen=True)
class Outcome(Record):
    """How a fight left one fighter."""

    status: str
    pools: Mapping[str, int] = field(default_factory=dict)
    fate: Json = field(default_factory=dict)  # see `BaseFighter.fate`
    fight: str = ""  # its public id
    # The pools that the fighter came in with, and their maximums by the fight's own rules.
    entered: Mapping[str, int] = field(default_factory=dict)
    maximums: Mapping[str, int] = field(default_factory=dict)

    def survived(self) -> "Outcome":
        """As if a deadly blow had only left the fighter unconscious."""
        if self.status != "dead":
            return self
        pools = {key: max(left, -self.maximums.get(key, 0)) for key, left in self.pools.items()}
        return replace(self, status="unconscious", pools=pools, fate={})

    def change(self, pool: str) -> int:
        return self.pools[pool] - self.entered[pool] if pool in self.entered else 0


@dataclass(frozen=True, kw_only=True)
class Receipt(Record):
    """What an outcome did to a sheet. Those of version 0.1.0 have only the two builds."""

    before: Json
    after: Json
    outcome: Outcome | None = None
    pools: dict[str, PoolChange] = field(default_factory=dict)
    grant: Count = 0  # the number of the one that holds the fight's rewards

    @property
    def was_fatal(self) -> bool:
        return self.outcome is not None and self.outcome.status == "dead"


def untouched_restored(build: Any, *, before: Any, after: Any) -> Any:
    """The build, with every field that is still as in `after` put back as in `before`."""
    untouched = {
        name: value
        for name, value in vars(before).items()
        if name in before.__dataclass_fields__ and getattr(build, name) == getattr(after, name)
    }
    return replace(build, **untouched)


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


Dossier = SheetData  # its name in version 0.1.0
