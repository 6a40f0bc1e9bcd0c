"""Each side's chance from a state: exact for two, simulated through `resolve` for the rest."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from statistics import fmean
from typing import Any

from combat.odds import first_round
from combat.odds.dice import SeededDice
from combat.odds.effort import SECOND, Effort, TooMuchWorkError
from combat.odds.results import Chances, Split
from combat.odds.system import AnyOdds, StateOdds
from combat.rules.state import AnyState
from forums.errors import Refusal
from forums.limits import MAX_ROUNDS

SEED = 1
MAX_TRIALS = 20_000
# Half the normal 99% quantile: the widest that the interval gets, at a chance of one half.
ERROR_OF_ONE_TRIAL = 1.288
SECOND_TRY = 5 * SECOND  # for simulating a pair that proved too large to solve
STALL_CHECK_ROUNDS = 10
MAX_PAIRS_SHOWN = 6


class NotSolvableError(TooMuchWorkError):
    """No amount of work would give exact odds."""


def is_solvable(state: AnyState) -> bool:
    return len(state.able) == 2 and not state.is_over and not _has_effects(state)


def is_likely_exact(odds: AnyOdds, state: AnyState) -> bool:
    """Short of trying: a move in the coming round may still leave an effect behind."""
    if isinstance(odds, StateOdds):
        return _is_pair_for(odds, state)
    if not _has_ending(odds, state):
        return False
    steps = [odds.plan.step(one, first=True) for one in state.able] if odds.plan else []
    return not any(step.move and step.move.effects for step in steps)


def chances(odds: AnyOdds, state: AnyState, effort: Effort, *, seed: int = SEED) -> Chances:
    """Raises `TooMuchWorkError` if `effort` is not enough even for one simulated fight."""
    try:
        return exact(odds, state, effort)
    except NotSolvableError:
        return simulate(odds, state, effort, seed=seed)
    except TooMuchWorkError:
        again = Effort(min(effort.limit, SECOND_TRY), effort.pause)
        sampled = odds.sample(state, again, seed) if isinstance(odds, StateOdds) else None
        return sampled or simulate(odds, state, again, seed=seed, solve_endings=False)


def exact(odds: AnyOdds, state: AnyState, effort: Effort) -> Chances:
    """For a fight that is over, or of two whose rounds after the coming one are all alike."""
    if isinstance(odds, StateOdds) and _is_pair_for(odds, state):
        return _chances_of(odds.solve_state(state, effort), state, state.able)
    if isinstance(odds, StateOdds) or not (odds.plan and _starts_differently(odds, state)):
        return _ending(odds, state, effort)
    if len(state.able) > 2:
        raise NotSolvableError
    orders = odds.plan.orders(state, SeededDice(SEED), first=True)
    ahead: dict[AnyState, float] = {}
    try:
        for after, chance in first_round.positions(odds, state, orders, effort):
            if not _has_ending(odds, after):
                raise NotSolvableError
            ahead[after] = ahead.get(after, 0) + chance
    except Refusal:
        raise NotSolvableError from None
    endings = [(chance, _ending(odds, after, effort)) for after, chance in ahead.items()]
    return Chances(
        wins={
            side: _mean((chance, end.wins[side]) for chance, end in endings) for side in state.sides
        },
        draw=_mean((chance, end.draw) for chance, end in endings),
        endless=_mean((chance, end.endless) for chance, end in endings),
        rounds=1 + sum(chance * end.rounds for chance, end in endings),
    )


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
                ending = _ending(odds, last, effort)
            elif solve_endings and _has_ending(odds, last):
                key = tuple(last.able)
                ending = solved.get(key) or solved.setdefault(key, _ending(odds, last, effort))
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


def pooled(state: AnyState, batches: Sequence[tuple[int, Split]]) -> Chances:
    """From batches of simulated fights between the two who are able, each with its size."""
    sizes, splits = zip(*batches, strict=True)
    split = Split(*(fmean(figures, sizes) for figures in zip(*splits, strict=True)))
    error = min(ERROR_OF_ONE_TRIAL / math.sqrt(sum(sizes)) + split.error, 1.0)
    return replace(_chances_of(split, state, state.able), trials=sum(sizes), error=error)


def next_checks(odds: AnyOdds, state: AnyState) -> Iterator[str]:
    if state.is_over or state.rounds >= MAX_ROUNDS:
        return
    enemies = (pair for pair in combinations(state.able, 2) if pair[0].side != pair[1].side)
    meetings = filter(None, (odds.next_checks(state, *pair) for pair in enemies))
    for lines in islice(meetings, MAX_PAIRS_SHOWN):
        yield from lines


def advice(odds: AnyOdds, state: AnyState, effort: Effort) -> Iterator[str]:
    if not state.is_over and _has_ending(odds, state):
        first, second = _in_order(odds, state)
        with suppress(TooMuchWorkError):
            yield from odds.advice(first, second, effort)


def _ending(odds: AnyOdds, state: AnyState, effort: Effort) -> Chances:
    wins = dict.fromkeys(state.sides, 0.0)
    if state.is_over:
        won = {} if state.winner is None else {state.winner: 1.0}
        return Chances(wins=wins | won, draw=float(not won))
    if not _has_ending(odds, state):
        raise NotSolvableError
    first, second = _in_order(odds, state)
    return _chances_of(odds.solve(first, second, effort), state, (first, second))


def _chances_of(split: Split, state: AnyState, pair: Sequence[Any]) -> Chances:
    wins, (first, second) = dict.fromkeys(state.sides, 0.0), pair
    wins |= {first.side: min(split.first, 1.0), second.side: min(split.second, 1.0)}
    return Chances(wins=wins, draw=min(split.draw, 1.0), endless=split.endless, rounds=split.rounds)


def _play(
    odds: AnyOdds, state: AnyState, dice: SeededDice, effort: Effort, *, solve_endings: bool
) -> AnyState:
    if odds.plan and _starts_differently(odds, state):
        effort.spend(odds.round_work(state))
        state = odds.play(state, odds.plan.orders(state, dice, first=True), dice).state
    while not state.is_over and state.rounds < MAX_ROUNDS:
        if solve_endings and _has_ending(odds, state):
            break
        effort.spend(odds.round_work(state))
        state = odds.play(state, odds.orders(state, dice), dice).state
        if not state.rounds % STALL_CHECK_ROUNDS and _is_stalled(odds, state):
            break
    return state


def _starts_differently(odds: AnyOdds, state: AnyState) -> bool:
    goes_on = not state.is_over and state.rounds < MAX_ROUNDS
    return goes_on and odds.plan is not None and odds.plan.starts_differently(state)


def _is_pair_for(odds: StateOdds[Any, Any, Any], state: AnyState) -> bool:
    effects = (lasting.effect for fighter in state.able for lasting in fighter.effects)
    return len(state.able) == 2 and not state.is_over and all(map(odds.can_follow, effects))


def _has_ending(odds: AnyOdds, state: AnyState) -> bool:
    """Whether the end is known, or the solver can find it."""
    if isinstance(odds, StateOdds):
        return state.is_over  # one solving costs more than many fights played to their end
    return state.is_over or (is_solvable(state) and _is_plain(odds, state))


def _is_stalled(odds: AnyOdds, state: AnyState) -> bool:
    return not _has_effects(state) and _is_plain(odds, state) and odds.is_stalled(state)


def _is_plain(odds: AnyOdds, state: AnyState) -> bool:
    return odds.plan is None or odds.plan.is_plain(state)


def _in_order(odds: AnyOdds, state: AnyState) -> list[Any]:
    return odds.plan.in_order(state.able) if odds.plan else [*state.able]


def _mean(weighted: Iterable[tuple[float, float]]) -> float:
    return min(sum(weight * chance for weight, chance in weighted), 1.0)


def _has_effects(state: AnyState) -> bool:
    return any(fighter.effects for fighter in state.able)
