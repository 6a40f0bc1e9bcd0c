"""The chain of two shinobi who take turns, each repeating one attack.

A position is the damage that each has taken. Probability flows forwards, one row of the first
fighter's damage at a time. Within a row only the first fighter's hits move it, and any run of
them is one convolution for each stretch in which the second fighter's aim stays the same.
"""

from bisect import bisect_left
from dataclasses import replace
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from characters.rules.moves import Attack
from combat.odds.arrays import Floats
from combat.odds.dice import totals
from combat.odds.effort import Effort, check_memory
from combat.odds.results import Split
from combat.rules.events import total_of
from combat.systems.shinobi.rules import sums
from combat.systems.shinobi.rules.records import Fighter
from combat.systems.shinobi.rules.sheet import HouseRules, Sheet, condition, stat_of
from forums.dice.notation import parse_expression

FACES = range(1, sums.DIE + 1)


class Side(NamedTuple):
    fighter: Fighter
    attack: Attack
    all_out: bool = False


def chance_to_beat(bonus: int, armour: int) -> float:
    misses = bisect_left(FACES, True, key=lambda face: sums.beats(face + bonus, armour))
    return (len(FACES) - misses) / len(FACES)


def hit_chance(us: Side, target: Fighter, rules: HouseRules, *, weakened: bool) -> float:
    attacker, attack = us.fighter, us.attack
    bonuses = sums.roll_bonuses(attacker.sheet, stat_of(attack), weakened=weakened)
    bonuses += sums.range_bonuses(
        attack, posture=attacker.posture, target_posture=target.posture, rules=rules
    )
    return chance_to_beat(total_of(bonuses) + rules.all_out * us.all_out, target.armour_class)


class Offence:
    """One fighter's attacks. A hit for no damage counts as a miss."""

    def __init__(self, us: Side, them: Side, rules: HouseRules, effort: Effort):
        attacker, target = us.fighter, them.fighter
        self.goal = len(_conditions(target))
        damage = _damage(us.attack, self.goal, effort)
        hurts = float(damage[1:].sum())
        # The chance of each amount, given that it hurts; and, by the damage that the target
        # has taken, the chance that it is the last.
        self.blow = np.concatenate(([0], damage[1:] / (hurts or 1)))
        at_least = np.cumsum(self.blow[::-1])[::-1]
        self.fells = np.pad(at_least, (0, self.goal + 1 - len(at_least)))[:0:-1]
        conditions = _conditions(attacker)
        # Once the target has had a turn, it alone decides whether they are open.
        settled = replace(target, exposed=rules.all_out * them.all_out)
        aims = {
            state: hurts * hit_chance(us, settled, rules, weakened=state == "weakened")
            for state in set(conditions)
        }
        self.aim = np.array([aims[state] for state in conditions])  # by the damage taken
        weakened = conditions[0] == "weakened"
        self.opening_aim = hurts * hit_chance(us, target, rules, weakened=weakened)


class Row:
    """What is the same for every row in which the first fighter has the same aim."""

    def __init__(self, aim: float, ours: Offence, theirs: Offence) -> None:
        self.aim, self.blow, self.they_miss = aim, ours.blow, 1 - theirs.aim
        anyone_hits = aim + theirs.aim - aim * theirs.aim
        self.stalled = anyone_hits == 0
        # The mean number of rounds that a position lasts.
        self.stay = ~self.stalled / np.where(self.stalled, 1, anyone_hits)
        self.stretches = []
        start = 0
        for again, cells in groupby((aim * self.stay * self.they_miss).tolist()):
            stop = start + len(list(cells))
            self.stretches.append((start, stop, _runs(again * self.blow, stop - start)))
            start = stop

    def sweep(self, our_turn: Floats, their_turn: Floats) -> Floats:
        """Given the arrivals from other rows, add those by our own hits to `their_turn`.

        Returns the mean number of turns that we take in each position.
        """
        for start, stop, runs in self.stretches:
            part = slice(start, stop)
            arrived = our_turn[part] + self.they_miss[part] * their_turn[part]
            hits = np.convolve(self.aim * self.stay[part] * arrived, runs)[: stop - start]
            landed = np.convolve(hits, self.blow)[: len(their_turn) - start]
            their_turn[start : start + len(landed)] += landed
        turns: Floats = self.stay * (our_turn + self.they_miss * their_turn)
        return turns


def solve(first: Side, second: Side, rules: HouseRules, effort: Effort) -> Split:
    ours, theirs = Offence(first, second, rules, effort), Offence(second, first, rules, effort)
    height, width, depth = theirs.goal, ours.goal, len(theirs.blow)
    row_work = 50 + width * (width / 2 + len(ours.blow) + depth) / 6_000
    effort.require(height * row_work)
    check_memory(depth * width)
    rows = {aim: Row(aim, ours, theirs) for aim in set(ours.aim.tolist())}
    # Their hits from the latest rows, in a ring; and the blow reversed, twice over, to match it.
    their_hits = np.zeros((depth, width))
    weights = np.tile(theirs.blow[::-1], 2)
    # The first turn stands apart, because the second fighter may still be open.
    their_turn = np.zeros(width)
    their_turn[: len(ours.blow)] = ours.opening_aim * ours.blow[:width]
    their_turn[0] = 1 - ours.opening_aim
    won, lost, endless, rounds = ours.opening_aim * ours.fells[0], 0.0, 0.0, 1.0
    for taken, aim in enumerate(ours.aim.tolist()):
        effort.spend(row_work)
        row, slot = rows[aim], taken % depth
        our_turn = weights[depth - 1 - slot :][:depth] @ their_hits
        turns = row.sweep(our_turn, their_turn)
        their_hits[slot] = theirs.aim * row.stay * (their_turn + (1 - aim) * our_turn)
        won += aim * (turns @ ours.fells)
        lost += their_hits[slot].sum() * theirs.fells[taken]
        endless += (our_turn + their_turn) @ row.stalled
        rounds += turns.sum()
        their_turn = np.zeros(width)
    return Split(float(won), float(lost), endless=float(endless), rounds=float(rounds))


def _conditions(fighter: Fighter) -> list[str]:
    """After each amount of further damage, for as long as the fighter can go on."""
    found: list[str] = []
    for health in count(fighter.health, -1):
        state = condition(
            health=health,
            max_health=fighter.max_health,
            chakra=fighter.chakra,
            max_chakra=fighter.max_chakra,
        )
        if state not in Sheet.vocabulary.able:
            break
        found.append(state)
    return found


def _damage(attack: Attack, enough: int, effort: Effort) -> Floats:
    """The chance of each amount of damage from a hit. More than enough counts as enough."""
    roll = parse_expression(attack.damage)
    added, taken = (
        [term.sides for term in roll.dice if term.sign == sign for _die in range(term.count)]
        for sign in (1, -1)
    )
    effort.spend(250 + 8 * enough + len(added + taken) * sum(added + taken) / 8)
    chances = totals(added, taken, roll.constant)
    amounts = [min(sums.damage(total), enough) for total in chances]
    return np.bincount(amounts, list(chances.values())).astype(np.float64)


def _runs(step: Floats, length: int) -> Floats:
    """The chance of ever standing at each distance, when each further step has these chances."""
    runs = np.zeros(length)
    runs[0] = 1
    for distance in range(1, length):
        reach = min(distance, len(step) - 1)
        runs[distance] = step[reach:0:-1] @ runs[distance - reach : distance]
    return runs
