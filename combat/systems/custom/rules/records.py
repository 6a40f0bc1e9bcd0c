"""The state and the declarations of a fight in a defined system."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import Field

from characters.rules.vocabulary import FIGHTING
from combat.rules.orders import BaseOrders, BaseSetup
from combat.rules.state import BaseFighter
from combat.systems.custom.rules.limits import MAX_ACTIONS
from combat.systems.custom.rules.ruleset import OUT
from combat.systems.custom.rules.sheet import Entry, HouseRules, Sheet
from forums.records import Count, Json, Label, Name, Record


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup):
    definition: Json
    system_version: Count | None = None  # its number on the forum where the fight began
    rules: HouseRules = field(default_factory=HouseRules)
    fighters: tuple[Sheet, ...]

    @property
    def tells_real_changes(self) -> bool:
        return True


class Level(NamedTuple):
    """Of a pool."""

    left: int
    minimum: int
    maximum: int


@dataclass(frozen=True, kw_only=True)
class Fighter(BaseFighter):
    sheet: Sheet
    levels: tuple[Level, ...] = ()  # in the order of the system's pools
    conditions: tuple[tuple[str, int | None], ...] = ()  # with the turns left, or None for good
    used: tuple[tuple[str, int], ...] = ()  # of the actions that have a number of uses
    out_as: str | None = None
    order: str | None = None  # the result that is kept, as an exact fraction
    went_last: bool = False  # in the pace of one turn a round

    @property
    def condition(self) -> str:
        return FIGHTING if self.out_as is None else OUT

    @property
    def status_name(self) -> str:
        return self.out_as if self.out_as and not self.left else super().status_name

    @cached_property
    def pools(self) -> Mapping[str, tuple[int, int]]:
        names = self.sheet.vocabulary.pools
        return {
            name: (level.left, level.maximum)
            for name, level in zip(names, self.levels, strict=True)
        }

    @property
    def life(self) -> tuple[int, int]:
        if self.sheet.ruleset.life is None:
            return 0, 0
        pool, fills = self.sheet.ruleset.life
        left, maximum = self.pools[pool.name]
        return maximum - left if fills else left, maximum

    @property
    def burdens(self) -> list[str]:
        return [*(name for name, _turns in self.conditions), *super().burdens]

    def fate(self) -> Json:
        """A later version may call the pools otherwise, and so knows them by their identities."""
        pools = self.sheet.ruleset.definition.pools
        return {"carried": {pool.name: pool.identity for pool in pools if pool.carries}}

    def summary(self) -> Json:
        return {
            "out_as": self.out_as,
            "pools": {name: left for name, (left, _maximum) in self.pools.items()},
            "conditions": dict(self.conditions),
        }


@dataclass(frozen=True, kw_only=True)
class Deed(Record):
    """A declared action."""

    do: Name
    target: Label | None = None


@dataclass(frozen=True, kw_only=True)
class Turn(Record):
    actions: Annotated[tuple[Deed, ...], Field(max_length=MAX_ACTIONS)] = ()
    inputs: Mapping[Name, Entry] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Orders(BaseOrders):
    joins: tuple[Sheet, ...] = ()
    turns: Mapping[Name, Turn] = field(default_factory=dict)
