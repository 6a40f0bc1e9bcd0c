"""What a forum keeps of a character in a defined system, and the sheet that it makes.

A build holds identities, so a renaming does not touch it. It keeps the entries that the present
version does not know, so they come back with an earlier one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.definition import Choice, Option, Pool, Stat, Whole
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.limits import MAX_OPTIONS, MAX_PARTS
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.sheet import Entry, Sheet
from forums.records import Count, Label, Record

VERSIONS_KEPT = 10  # A build has room for so many wholly different versions of the largest system.
MAX_KEPT = 200

Identity = Annotated[str, Field(max_length=2_000)]  # Folding can lengthen a name.
Picked = Annotated[tuple[Identity, ...], Field(max_length=VERSIONS_KEPT * MAX_OPTIONS)]
ROOM = Field(max_length=VERSIONS_KEPT * MAX_PARTS)


@dataclass(frozen=True, kw_only=True)
class Kept(Record):
    """A fight's change to a pool that could not be taken back, and so is not made twice."""

    fight: Label
    pool: Identity
    counted: int = 0  # the fight's own change
    changed: int = 0  # what it had come to on the sheet


@dataclass(frozen=True, kw_only=True)
class Build(Record):
    stats: Annotated[Mapping[Identity, Whole], ROOM] = field(default_factory=dict)
    choices: Annotated[Mapping[Identity, Picked], ROOM] = field(default_factory=dict)
    # What is left of the pools that carry. One that is not here holds what it starts with.
    pools: Annotated[Mapping[Identity, Whole], ROOM] = field(default_factory=dict)
    extra_points: Count = 0  # given by the GM, over the budget
    unlimited: bool = False  # not held to ranges, the budget or what options require
    kept: Annotated[tuple[Kept, ...], Field(max_length=MAX_KEPT)] = ()

    def number(self, stat: Stat) -> int:
        return self.stats.get(stat.identity, stat.usual)

    def options(self, choice: Choice) -> list[Option]:
        held = self.choices.get(choice.identity, ())
        known = [option for option in choice.options if option.identity in held]
        return known if choice.many else known[:1] or [choice.options[0]]

    def kept_of(self, fight: str, pool: Pool) -> Kept:
        found = (each for each in self.kept if (each.fight, each.pool) == (fight, pool.identity))
        return next(found, Kept(fight=fight, pool=pool.identity))

    def with_number(self, stat: Stat, number: int) -> "Build":
        return replace(self, stats={**self.stats, stat.identity: number})

    def with_options(self, choice: Choice, identities: list[str]) -> "Build":
        known = [option.identity for option in choice.options]
        held = self.choices.get(choice.identity, ()) if choice.many else ()
        picked = [each for each in known if each in identities]
        picked += [each for each in held if each not in known]
        return replace(self, choices={**self.choices, choice.identity: tuple(picked)})

    def with_left(self, pool: Pool, left: int | None) -> "Build":
        """None is what the pool starts with."""
        others = {key: held for key, held in self.pools.items() if key != pool.identity}
        return replace(self, pools=others if left is None else others | {pool.identity: left})


def carried_pools(ruleset: Ruleset) -> list[Pool]:
    return [pool for pool in ruleset.definition.pools if pool.carries]


def sheet_of(build: Build, ruleset: Ruleset) -> Sheet:
    """In the names of that version."""
    it = ruleset.definition
    written: dict[str, Entry] = {stat.name: build.number(stat) for stat in it.stats}
    for choice in it.choices:
        names = tuple(option.name for option in build.options(choice))
        written[choice.name] = names if choice.many else names[0]
    start = {
        pool.name: build.pools[pool.identity]
        for pool in carried_pools(ruleset)
        if pool.identity in build.pools
    }
    return Sheet(written=written, start=start).under(ruleset.vocabulary)


def scene_of(build: Build, ruleset: Ruleset) -> Scene:
    """The character as they would enter a fight, only to be read. A formula may refuse."""
    held = (tuple(each.items()) for each in (build.stats, build.choices, build.pools))
    body = _entered(ruleset, *held)
    return Scene(body, body, 0)


# A sheet's figures, points, problems and standing all ask, and in every language.
@lru_cache(maxsize=16)
def _entered(ruleset: Ruleset, stats: Any, choices: Any, pools: Any) -> Body:
    build = Build(stats=dict(stats), choices=dict(choices), pools=dict(pools))
    return entered(sheet_of(build, ruleset)).actor
