"""A one-on-one fight in each system, against an empty view behind the same middleware."""

from django.conf import settings

from bench import requests, table, world
from bench.requests import CHARACTER, PAGE, POLL, PREVIEW, RESOLVE

TARGETS = {PREVIEW: 20, RESOLVE: 35, PAGE: 35, CHARACTER: 10, POLL: 4}
TURNS = 15


def run() -> bool:
    with world.using(world.new_database("pages")):
        systems = [requests.one_on_one(world.Stage(system)) for system in settings.GAME_SYSTEMS]
        table.head("p50", *settings.GAME_SYSTEMS, "Empty view", "Target")
        met = [_row(name, [each[name] for each in systems], TARGETS[name]) for name in TARGETS]
        first = [requests.first_visit(each[CHARACTER]) for each in systems]
        _row(f"{CHARACTER}, with an empty cache", first, None)
        first = [requests.first_visit(each[PAGE]) for each in systems]
        _row(f"{PAGE}, with an empty cache", first, None)
    return all(met)


def _row(name: str, subjects: list[requests.Request], target: int | None) -> bool:
    empty, *times = requests.medians(requests.visiting("/empty/"), *subjects, turns=TURNS)
    met = [target is None or taken / empty <= target for taken in times]
    cells = (
        table.judged(f"{taken / empty:.1f}× ({table.milliseconds(taken)})", met=is_met)
        for taken, is_met in zip(times, met, strict=True)
    )
    table.row(name, *cells, table.milliseconds(empty), f"{target}×" if target else "none")
    return all(met)
