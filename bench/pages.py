"""A one-on-one fight in each system, against an empty view behind the same middleware."""

from bench import requests, table, world
from bench.requests import CHARACTER, PAGE, POLL, PREVIEW, RESOLVE
from forums.systems import system_keys

TARGETS = {PREVIEW: 20, RESOLVE: 35, PAGE: 35, CHARACTER: 10, POLL: 4}
TURNS = 15


def run() -> bool:
    with world.using(world.new_database("pages")):
        systems = [requests.one_on_one(world.Stage(system)) for system in system_keys()]
        table.head("p50", *system_keys(), "Target", "Empty view", "Worst, CPU alone")
        met = [_row(name, [each[name] for each in systems], TARGETS[name]) for name in TARGETS]
        first = [requests.first_visit(each[CHARACTER]) for each in systems]
        _row(f"{CHARACTER}, with an empty cache", first, None)
        first = [requests.first_visit(each[PAGE]) for each in systems]
        _row(f"{PAGE}, with an empty cache", first, None)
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
