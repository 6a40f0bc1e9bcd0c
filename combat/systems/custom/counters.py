"""What a GM gives out in a defined system."""

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy

from characters.systems.counters import BuildCounter, attribute_counter
from combat.systems.custom.forms import field_name
from combat.systems.custom.rules.build import Build
from combat.systems.custom.rules.definition import Pool, Stat
from combat.systems.custom.rules.lasting import Lasting
from combat.systems.custom.rules.records import Level
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.stores import givable_pools
from forums.errors import Refusal
from forums.limits import MAX_NUMBER


def counters_of(ruleset: Ruleset) -> list[BuildCounter]:
    """Pools such as prey, the stats that players do not buy, and points over the budget."""
    it = ruleset.definition
    counters = [_pool_counter(pool, ruleset) for pool in givable_pools(ruleset)]
    counters += (_stat_counter(stat) for stat in it.stats if stat.gm_only or not it.budget)
    if it.budget:
        name = gettext_lazy("Extra points")
        counters.append(attribute_counter("extra_points", name, most=MAX_NUMBER))
    return counters


def _pool_counter(pool: Pool, ruleset: Ruleset) -> BuildCounter:
    def level(build: Build) -> Level:
        try:
            return Lasting(build, ruleset).level(pool)
        except Refusal:  # A sheet that cannot be worked out has no room either way.
            left = build.pools.get(pool.identity, 0)
            return Level(left, left, left)

    def write(build: Build, number: int) -> Build:
        if number == level(build).left:
            return build
        return Lasting(build, ruleset).with_left({pool.identity: number})

    return BuildCounter(
        key=field_name(pool),
        name=capfirst(pool.name),
        least=-MAX_NUMBER,
        most=MAX_NUMBER,
        read=lambda build: level(build).left,
        write=write,
        pool=pool.identity,
        bounds=lambda build: (level(build).minimum, level(build).maximum),
        public=not pool.hidden,
    )


def _stat_counter(stat: Stat) -> BuildCounter:
    return BuildCounter(
        key=field_name(stat),
        name=capfirst(stat.name),
        least=stat.min,
        most=stat.max,
        read=lambda build: build.number(stat),
        write=lambda build, number: build.with_number(stat, number),
    )
