"""Each side's chance from a state: exact for two, simulated through `resolve` for the rest."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

from combat.odds.dice import SeededDice
from combat.odds.effort import SECOND, Effort, TooMuchWorkError
from combat.odds.results import Chances
from combat.odds.system import AnyOdds
from combat.rules.state import AnyState
from forums.limits import MAX_ROUNDS

SEED = 1
MAX_TRIALS = 20_000
# Half the normal 99% quantile: the widest that the interval gets, at a chance of one half.
ERROR_OF_ONE_TRIAL = 1.288
SECOND_TRY = 5 * SECOND  # for simulating a pair that proved too large to solve
STALL_CHECK_ROUNDS = 10
MAX_PAIRS_SHOWN = 6


def is_solvable(state: AnyState) -> bool:
    return len(state.able) == 2 and not state.is_over and not _has_effects(state)


def chances(odds: AnyOdds, state: AnyState, effort: Effort, *, seed: int = SEED) -> Chances:
    """Raises `TooMuchWorkError` if `effort` is not enough even for one simulated fight."""
    if not (state.is_over or is_solvable(state)):
        return simulate(odds, state, effort, seed=seed)
    try:
        return exact(odds, state, effort)
    except TooMuchWorkError:
        again = Effort(min(effort.limit, SECOND_TRY), effort.pause)
        return simulate(odds, state, again, seed=seed, solve_endings=False)


def exact(odds: AnyOdds, state: AnyState, effort: Effort) -> Chances:
    """For a fight that is over or solvable."""
    wins = dict.fromkeys(state.sides, 0.0)
    if state.is_over:
        won = {} if state.winner is None else {state.winner: 1.0}
        return Chances(wins=wins | won, draw=float(not won))
    first, second = state.able
    split = odds.solve(first, second, effort)
    wins |= {first.side: min(split.first, 1.0), second.side: min(split.second, 1.0)}
    return Chances(wins=wins, draw=min(split.draw, 1.0), endless=split.endless, rounds=split.rounds)


def simulate(
    odds: AnyOdds,
    state: AnyState,
    effort: Effort,
    *,
    seed: int = SEED,
    max_trials: int = MAX_TRIALS,
    solve_endings: bool = True,
) -> Chances:
    """Play fights until the effort is spent. One that comes down to two is finished exactly."""
    dice, solved = SeededDice(seed), dict[tuple[Any, ...], Chances]()
    wins = Counter[str]()
    trials, draw, endless, rounds, cut_short = 0, 0.0, 0.0, 0.0, 0
    with suppress(TooMuchWorkError):
        while trials < max_trials:
            last = _play(odds, state, dice, effort, solve_endings=solve_endings)
            if last.is_over:
                ending = exact(odds, last, effort)
            elif solve_endings and is_solvable(last):
                key = tuple(last.able)
                ending = solved.get(key) or solved.setdefault(key, exact(odds, last, effort))
            else:
                ending = Chances(wins={}, draw=1, endless=1)
                cut_short += last.rounds >= MAX_ROUNDS
            trials += 1
            wins.update(ending.wins)
            draw += ending.draw
            endless += ending.endless
            rounds += last.rounds - state.rounds + ending.rounds
    if not trials:
        raise TooMuchWorkError
    return Chances(
        wins={side: wins[side] / trials for side in state.sides},
        draw=draw / trials,
        endless=endless / trials,
        rounds=rounds / trials,
        trials=trials,
        error=min(ERROR_OF_ONE_TRIAL / math.sqrt(trials) + cut_short / trials, 1.0),
    )


def plan(odds: AnyOdds, state: AnyState) -> str:
    return str(odds.PAIR_PLAN if len(state.able) == 2 else odds.GROUP_PLAN)


def next_checks(odds: AnyOdds, state: AnyState) -> Iterator[str]:
    if state.is_over or state.rounds >= MAX_ROUNDS:
        return
    enemies = (pair for pair in combinations(state.able, 2) if pair[0].side != pair[1].side)
    for first, second in islice(enemies, MAX_PAIRS_SHOWN):
        yield from odds.next_checks(state, first, second)


def advice(odds: AnyOdds, state: AnyState, effort: Effort) -> Iterator[str]:
    if is_solvable(state):
        with suppress(TooMuchWorkError):
            yield from odds.advice(state.able[0], state.able[1], effort)


def _play(
    odds: AnyOdds, state: AnyState, dice: SeededDice, effort: Effort, *, solve_endings: bool
) -> AnyState:
    while not state.is_over and state.rounds < MAX_ROUNDS:
        if solve_endings and is_solvable(state):
            break
        effects = sum(len(fighter.effects) for fighter in state.able)
        effort.spend(odds.TURN_WORK * (len(state.able) + effects / 4 + 0.5))
        state = odds.referee.resolve(state, odds.orders(state, dice), dice).state
        if not (state.rounds % STALL_CHECK_ROUNDS or effects) and odds.is_stalled(state):
            break
    return state


def _has_effects(state: AnyState) -> bool:
    return any(fighter.effects for fighter in state.able)
