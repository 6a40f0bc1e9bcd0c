"""A shinobi between fights: level, natures, and what is left in the pools."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from characters.rules.fighter import ExtraAttacks
from combat.systems.shinobi.rules.pools import Pool
from combat.systems.shinobi.rules.sheet import Condition, HouseRules, Sheet, condition
from forums.limits import MAX_LEVEL
from forums.records import Label, Record, Whole

Nature = Literal["fire", "water", "wind", "earth", "lightning"]

MAX_NATURES = 2
HOURS_TO_REFILL = 5


@dataclass(frozen=True, kw_only=True)
class Kept(Record):
    """Part of a reopened fight's outcome that stayed, because the sheet had been set anew since."""

    fight: Label
    what: Label  # a pool's name, or "death"
    counted: int = 0  # the fight's own change to the pool, which is not to be added again
    changed: int = 0  # what it had come to on the sheet


@dataclass(frozen=True, kw_only=True)
class Build(Record):
    level: Annotated[int, Field(ge=0, le=MAX_LEVEL)] = 0
    # The player's shifts.
    strength: Whole = 0
    agility: Whole = 0
    endurance: Whole = 0
    natures: Annotated[tuple[Nature, ...], Field(max_length=MAX_NATURES)] = ()
    clan_name: Label = ""  # a clan that is not in the catalogue, and so gives nothing
    extra_attacks: ExtraAttacks = 0
    health: Whole | None = None  # None is full
    chakra: Whole | None = None
    # What rounding kept back from the last rest, so that five short rests equal one long one.
    chakra_fifths: Annotated[int, Field(ge=0, lt=HOURS_TO_REFILL)] = 0
    # Stored, or a later rise in the maximum would bring the dead back.
    dead: bool = False
    kept: tuple[Kept, ...] = ()

    def kept_of(self, fight: str) -> dict[str, Kept]:
        return {each.what: each for each in self.kept if each.fight == fight}

    def keeping(self, kept: Kept) -> "Build":
        earlier = self.kept_of(kept.fight).get(kept.what)
        if earlier:
            kept = replace(
                kept,
                counted=max(kept.counted, earlier.counted, key=abs),
                changed=kept.changed + earlier.changed,
            )
        return replace(self, kept=(*(each for each in self.kept if each != earlier), kept))


@dataclass(frozen=True)
class Pools:
    health: int
    max_health: int
    chakra: int
    max_chakra: int

    @classmethod
    def of(cls, sheet: Sheet, rules: HouseRules) -> "Pools":
        max_health, max_chakra = sheet.max_health(rules), sheet.max_chakra(rules)
        health = max_health if sheet.health is None else min(sheet.health, max_health)
        chakra = max_chakra if sheet.chakra is None else min(sheet.chakra, max_chakra)
        return cls(health, max_health, chakra, max_chakra)

    @property
    def by_name(self) -> dict[str, Pool]:
        return {
            "health": Pool(self.health, self.max_health),
            "chakra": Pool(self.chakra, self.max_chakra),
        }

    @property
    def condition(self) -> Condition:
        return condition(
            health=self.health,
            max_health=self.max_health,
            chakra=self.chakra,
            max_chakra=self.max_chakra,
        )


def with_pools(build: Build, pools: Pools, changed: Mapping[str, Pool]) -> Build:
    """The build, whose pools are `pools`, with the `changed` ones in their place."""
    health, chakra = ((pools.by_name | dict(changed))[name] for name in ("health", "chakra"))
    return replace(
        build,
        health=None if health.is_full else health.left,
        chakra=None if chakra.is_full else chakra.left,
        chakra_fifths=build.chakra_fifths if chakra.left == pools.chakra else 0,
    )


def rested(build: Build, pools: Pools, hours: int) -> Build:
    regained, fifths = divmod(pools.max_chakra * hours + build.chakra_fifths, HOURS_TO_REFILL)
    if pools.chakra + regained >= pools.max_chakra:
        return replace(build, chakra=None, chakra_fifths=0)
    return replace(build, chakra=pools.chakra + regained, chakra_fifths=fifths)


def slept(build: Build) -> Build:
    return replace(build, health=None, chakra=None, chakra_fifths=0)
