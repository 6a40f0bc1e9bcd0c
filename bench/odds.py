"""The exact solvers beside icepool. Times are CPU times, the best of several runs."""

import json
import math
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from bench import reference
from bench.world import DUEL, SAMPLES
from combat.odds import fight
from combat.odds.cache import odds_of
from combat.odds.effort import Effort
from combat.odds.results import Chances
from combat.odds.stored_fight import PRESENT_WORK
from combat.odds.study import Study
from combat.systems.base import referee_of
from forums.records import Json
from forums.systems import CUSTOM, registered

WOLVES = (
    {"age": 4, "experience": "warrior", "cunning": "trickster"},
    {"age": 6, "experience": "patrol", "cunning": "tactician"},
)
TOUGHEST = {"level": 100, "clan_bonus": {"strength": 3, "endurance": 3}}


def run() -> bool:
    return all([*_duel(), _wolves(), *_shinobi(), *_samples()])


def _duel() -> list[bool]:
    theirs = partial(reference.duel, (3, 1, 1), (2, 2, 1))
    ours = _solver("duel", *DUEL)
    # A few fights outlast icepool's 100 rounds.
    their_time, faster = _compare("Duel (3,1,1) v (2,2,1)", ours, theirs, 3, 1_000, 1e-6)
    took = _best(_table, 5)
    figures = f"{took * 1e3:.0f} ms, {took / their_time:.3f} of icepool's one duel (under 0.25)"
    table = _report("21 x 21 table", figures, took < their_time / 4)
    return [faster, table, _restated_duel(ours(), their_time)]


def _restated_duel(built_in: Chances, their_time: float) -> bool:
    solve = partial(_defined, SAMPLES / "duel.json", *DUEL)
    took, found = _best(solve, 5), solve()
    gap = max(abs(found.wins[side] - chance) for side, chance in built_in.wins.items())
    figures = (
        f"{took * 1e3:.0f} ms, icepool {their_time * 1e3:.0f} ms: {their_time / took:.0f}x "
        f"(at least 20x); differs from the built-in solver by {gap:.0e}"
    )
    return _report("duel.json, the same duel", figures, their_time / took >= 20 and gap < 1e-9)


def _samples() -> list[bool]:
    met, exact = [], 0
    for path in sorted(SAMPLES.glob("*.json")):
        solve = partial(_defined, path, {}, {})
        took, found = _best(solve, 3), solve()
        exact += not found.trials
        method = f"within {found.error:.1%}" if found.trials else "exact"
        figures = f"{took * 1e3:.0f} ms, {method} (under 1.5 s, within 2%)"
        met.append(_report(path.name, figures, took < 1.5 and found.error <= 0.02))
    return [*met, _report("Exact", f"{exact} of {len(met)} (at least 16)", exact >= 16)]


def _defined(path: Path, first: Json, second: Json) -> Chances:
    """From the file, with the effort that a fight's page allows."""
    fighters = [{"id": "a", "sheet": first}, {"id": "b", "sheet": second}]
    setup = {"format": 1, "system": CUSTOM, "fighters": fighters}
    referee = referee_of(setup | {"definition": json.loads(path.read_bytes())})
    return fight.chances(odds_of(referee), referee.start(), Effort(PRESENT_WORK))


def _table() -> None:
    """As the lab fills it: from sheets in JSON, solving each pair once for its two cells."""
    part, referee = registered("duel").odds, registered("duel").fights
    study = Study("duel", part, referee, part.lab.builds(5), rule_sets=[{}])
    for match in study.grid_matches({}):
        study.play(match, Effort(math.inf))


def _wolves() -> bool:
    theirs = partial(reference.wolves, (4, 4, 3), (6, 3, 4))
    return _compare("Two living wolves", _solver("wolves", *WOLVES), theirs, 20, 50, 1e-12)[1]


def _shinobi() -> list[bool]:
    met = []
    for growth, damage in product(("formula", "example"), ("1d4", "10d20")):
        sheet = TOUGHEST | {"usual_attack": {"stat": "strength", "damage": damage}}
        solve = _solver("shinobi", sheet, sheet, growth=growth)
        took = _best(solve, 3)
        tracemalloc.start()
        solve()
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        figures = f"{took * 1e3:.0f} ms, {megabytes:.1f} MB allocated (under 1 s and 200 MB)"
        name = f"Level 100 shinobi, {growth}, {damage}"
        met.append(_report(name, figures, took < 1 and megabytes < 200))
    return met


def _solver(system: str, first: Json, second: Json, **rules: str) -> Callable[[], Chances]:
    """Each call starts from the loaded sheets. The solvers keep nothing between calls."""
    fighters = [first | {"id": "a"}, second | {"id": "b"}]
    setup = {"format": 1, "system": system, "rules": rules, "fighters": fighters}
    referee = referee_of(setup)
    odds, state = odds_of(referee), referee.start()
    return lambda: fight.exact(odds, state, Effort(math.inf))


def _compare(
    name: str,
    ours: Callable[[], Chances],
    theirs: Callable[[], reference.Ends],
    runs: int,
    target: int,
    tolerance: float,
) -> tuple[float, bool]:
    gap = abs(ours().wins["a"] - theirs()[0])
    # In turns, so that a busy spell of the machine falls on both.
    turns = [(_best(theirs, 1), _best(ours, 3, calls=20)) for _run in range(runs)]
    their_time, our_time = map(min, zip(*turns, strict=True))
    figures = (
        f"{our_time * 1e3:.3f} ms, icepool {their_time * 1e3:.1f} ms: "
        f"{their_time / our_time:.0f}x (at least {target}x); answers differ by {gap:.0e}"
    )
    return their_time, _report(name, figures, their_time / our_time >= target and gap < tolerance)


def _best(work: Callable[[], object], runs: int, *, calls: int = 1) -> float:
    # On Windows the CPU clock ticks only every 16 ms, too coarsely for these.
    clock = time.perf_counter if sys.platform == "win32" else time.process_time
    times = []
    for _run in range(runs):
        started = clock()
        for _call in range(calls):
            work()
        times.append((clock() - started) / calls)
    return min(times)


def _report(name: str, figures: str, met: bool) -> bool:
    print(f"{'ok    ' if met else 'MISSED'} {name}: {figures}", flush=True)
    return met
