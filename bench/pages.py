"""A one-on-one fight in each system, against an empty view behind the same middleware.

With BENCH_DATABASE_URL set to a PostgreSQL server's address, the same is then measured there.
"""

import os

from django.core.cache import cache
from django.db.backends.base.base import BaseDatabaseWrapper

from bench import requests, table, world
from bench.requests import CHARACTER, PAGE, POLL, PREVIEW, RESOLVE
from forums.systems import system_keys

TARGETS = {PREVIEW: 20, RESOLVE: 35, PAGE: 35, CHARACTER: 10, POLL: 4}
COLD = (PREVIEW, RESOLVE, PAGE, CHARACTER)
TURNS = 15


def run() -> bool:
    met = _table(world.new_database("pages"))
    if url := os.environ.get("BENCH_DATABASE_URL"):
        with world.postgresql_database(url) as database:
            met &= _table(database)
    return met


def _table(database: BaseDatabaseWrapper) -> bool:
    cache.clear()
    with world.using(database):
        systems = [requests.one_on_one(world.Stage(system)) for system in system_keys()]
        title = f"p50, {database.display_name}"
        table.head(title, *system_keys(), "Target", "Empty view", "Worst, CPU alone")
        met = [_row(name, [each[name] for each in systems], TARGETS[name]) for name in TARGETS]
        for name in COLD:
            first = [requests.first_visit(each[name]) for each in systems]
            _row(f"{name}, with an empty cache", first, None)
    return all(met)


def _row(name: str, subjects: list[requests.Request], target: int | None) -> bool:
    empty, *times = requests.medians(requests.visiting("/empty/"), *subjects, turns=TURNS)
    ratios = [taken.seconds / empty.seconds for taken in times]
    met = [target is None or ratio <= target for ratio in ratios]
    cells = (
        table.judged(f"{ratio:.1f}× ({table.milliseconds(taken.seconds)})", met=is_met)
        for taken, ratio, is_met in zip(times, ratios, met, strict=True)
    )
    cpu = max(taken.cpu_seconds for taken in times) / empty.cpu_seconds
    goal = f"{target}×" if target else "none"
    table.row(name, *cells, goal, table.milliseconds(empty.seconds), f"{cpu:.1f}×")
    return all(met)
