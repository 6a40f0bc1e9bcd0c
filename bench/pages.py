"""A one-on-one fight in each system, against an empty view behind the same middleware.

A defined system's duel is then held against the built-in one.
With BENCH_DATABASE_URL set to a PostgreSQL server's address, the same is then measured there.
"""

import json
import os

from django.core.cache import cache
from django.db.backends.base.base import BaseDatabaseWrapper

from bench import requests, table, world
from bench.requests import CHARACTER, PAGE, POLL, PREVIEW, RESOLVE
from bench.world import DUEL
from forums.systems import system_keys

TARGETS = {PREVIEW: 20, RESOLVE: 35, PAGE: 35, CHARACTER: 10, POLL: 4}
COLD = (PREVIEW, RESOLVE, PAGE, CHARACTER)
TURNS = 25
DUEL_FILE = world.SAMPLES / "duel.json"
DEFINED_TARGET = 1.3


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
        met.append(_defined_against_built_in(title))
    return all(met)


def _defined_against_built_in(title: str) -> bool:
    duellists = [stats | {"budget": 5} for stats in DUEL]
    builds = [{"stats": stats | {"points": 5}} for stats in DUEL]
    built_in = requests.rounds_of_a_pair(world.Stage("duel", duellists))
    defined = requests.rounds_of_a_pair(world.Stage(json.loads(DUEL_FILE.read_bytes()), builds))
    table.head(title, "Built-in duel", DUEL_FILE.name, "Ratio", "Target", "CPU alone")
    met = []
    for name in (PREVIEW, RESOLVE):
        usual, own = requests.against_first(built_in[name], defined[name], turns=2 * TURNS)
        ratio = own.seconds / usual.seconds
        met.append(ratio <= DEFINED_TARGET)
        table.row(
            name,
            table.milliseconds(usual.seconds),
            table.milliseconds(own.seconds),
            table.judged(f"{ratio:.2f}×", met=met[-1]),
            f"{DEFINED_TARGET}×",
            f"{own.cpu_seconds / usual.cpu_seconds:.2f}×",
        )
    return all(met)


def _row(name: str, subjects: list[requests.Request], target: int | None) -> bool:
    empty, *times = requests.against_first(requests.visiting("/empty/"), *subjects, turns=TURNS)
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
