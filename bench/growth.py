"""How the cost of a request grows with the fight's length, the server's size and the crowd."""

from collections.abc import Mapping
from functools import partial

from django.db.backends.base.base import BaseDatabaseWrapper
from django.urls import reverse

from bench import requests, table, world
from bench.browser import Answer
from bench.requests import Request
from forums.systems import system_keys

FLAT, LINEAR = 1.2, 10


def run() -> bool:
    with world.using(world.new_database("growth")):
        met = [_long_fight(), *map(_crowd, system_keys())]
    return all([*met, _big_server()])


def _long_fight() -> bool:
    stage = world.Stage("duel")
    young = requests.at_the_desk(stage, partial(stage.endless, rounds=9), rounds=5)
    old = requests.at_the_desk(stage, partial(stage.endless, rounds=999), rounds=1_000)
    return _compare({"Round 10": young, "Round 1,000": old}, FLAT, turns=20)


def _crowd(system: str) -> bool:
    stage = world.Stage(system)
    sizes = {
        f"{size} fighters, {system}": requests.at_the_desk(
            stage, partial(stage.crowd, size), rounds=1
        )
        for size in (5, 50)
    }
    return _compare(sizes, LINEAR, turns=3)


def _big_server() -> bool:
    empty, (big, stage) = world.new_database("empty"), world.big_server()
    with world.using(empty):
        on_empty = requests.one_on_one(world.Stage("duel"))
    with world.using(big):
        _lists(stage)
        on_big = requests.one_on_one(stage)
    servers = {
        "Empty server": {name: partial(_on, empty, each) for name, each in on_empty.items()},
        "Big server": {name: partial(_on, big, each) for name, each in on_big.items()},
    }
    return _compare(servers, FLAT, turns=20)


def _lists(stage: world.Stage) -> None:
    paths = {
        f"Inbox, {world.RUNNING_FIGHTS} running fights": reverse("combat:inbox"),
        "Forum's feed": reverse("combat:forum_feed", args=[stage.forum.public_id]),
        "List of fights": reverse("combat:list", args=[stage.forum.public_id]),
        "Roster": reverse("characters:roster", args=[stage.forum.public_id]),
        "Standings": reverse("combat:standings", args=[stage.forum.public_id]),
    }
    table.head("On the big server, with no target", "p50")
    for name, path in paths.items():
        [taken] = requests.medians(requests.visiting(path, stage), turns=2)
        table.row(name, table.milliseconds(taken.seconds))


def _on(database: BaseDatabaseWrapper, request: Request) -> Answer:
    with world.using(database):
        return request()


def _compare(cases: Mapping[str, Mapping[str, Request]], target: float, *, turns: int) -> bool:
    small, large = cases.values()
    table.head("p50", *cases, "Ratio", "Target")
    met = []
    for name in small:
        (less, _cpu), (more, _cpu) = requests.medians(small[name], large[name], turns=turns)
        met.append(more / less <= target)
        ratio = table.judged(f"{more / less:.2f}×", met=met[-1])
        table.row(name, table.milliseconds(less), table.milliseconds(more), ratio, f"{target}×")
    return all(met)
