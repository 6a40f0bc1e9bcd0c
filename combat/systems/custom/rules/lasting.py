"""The pools that last between fights, as a build holds them."""

from dataclasses import replace

from combat.systems.custom.rules.build import Build, carried_pools, scene_of
from combat.systems.custom.rules.definition import Pool
from combat.systems.custom.rules.records import Level
from combat.systems.custom.rules.ruleset import Ruleset
from forums.errors import Refusal


class Lasting:
    """It raises a `Refusal` if a formula fails."""

    def __init__(self, build: Build, ruleset: Ruleset) -> None:
        self.build, self.pools = build, carried_pools(ruleset)
        self.now = scene_of(build, ruleset).actor
        self.rested = scene_of(replace(build, pools={}), ruleset).actor

    def level(self, pool: Pool) -> Level:
        now, key = self.now, pool.key
        return Level(now.left[key], now.minimum[key], now.maximum[key])

    def within_bounds(self, pool: Pool, left: int) -> int:
        level = self.level(pool)
        return max(level.minimum, min(left, level.maximum))

    def with_left(self, left: dict[str, int]) -> Build:
        """`left` is by identity. A pool at its start is not stored, so it follows a new one."""
        build = self.build
        for pool in self.pools:
            if pool.identity in left:
                amount = self.within_bounds(pool, left[pool.identity])
                is_rested = amount == self.rested.left[pool.key]
                build = build.with_left(pool, None if is_rested else amount)
        return build

    def healed(self, pool: Pool, amount: int) -> int:
        """So much nearer to what it starts with, since wounds may count up."""
        left = self.now.left[pool.key]
        return left + max(-amount, min(self.rested.left[pool.key] - left, amount))


def carried(before: Build, old: Ruleset, after: Build, new: Ruleset) -> Build:
    """`after`, with its pools moved if new maximums alone would put it out or bring it back."""
    if not after.pools:
        return after
    try:
        was, now = Lasting(before, old), Lasting(after, new)
        if before.pools != after.pools:
            return now.with_left(dict(after.pools))
        if was.now.out_as == now.now.out_as:
            return after
        levels = {pool.identity: was.level(pool) for pool in was.pools}
        moved = [
            (pool.identity, level, now.level(pool).maximum)
            for pool in now.pools
            if pool.identity in after.pools and (level := levels.get(pool.identity))
        ]
        as_far_from_full = {key: level.left + most - level.maximum for key, level, most in moved}
        in_proportion = {
            key: level.left * most // (level.maximum or 1) for key, level, most in moved
        }
        for build in map(now.with_left, (in_proportion, as_far_from_full)):
            if scene_of(build, new).actor.out_as == was.now.out_as:
                return build
    except Refusal:
        pass  # The sheet's problems say why.
    return after
