"""A position is worth the mean of the positions that `resolve` leads to, over every throw.

That holds to rounding error, so it ties the solvers to the rules far more tightly than a
simulation can. The positions are random: mid-fight, and under any house rules.
"""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from combat.odds import fight
from combat.odds.dice import SeededDice
from combat.systems.duel.rules.records import AgilityChecked
from combat.systems.shinobi.rules.records import Attacked
from tests.combat.odds.fights import document, duellist, position, unlimited


class Faces(dict):
    face = dict.get

    def lumps(self, hand):
        return ()


def duel(pick):
    def sheet():
        stats = (pick(range(6)) for _stat in range(3))
        return duellist(*stats, damage=pick(range(-2, 4)), first_strike=pick([True, False]))

    def worn(fighter):
        carried = {"losses": pick(range(4)), "poised": pick([True, False])}
        return replace(fighter, health=pick(range(1, 11)), streak=pick(range(3)), **carried)

    rules = {
        "bonus_cap": pick([0, 1, 3, 5, 7]),
        "carried_bonus": pick(["stat", "roll"]),
        "combo_break": pick(["miss", "any"]),
        "block_rounding": pick(["down", "up"]),
        "block": pick(["always", "defending"]),
    }
    return document("duel", sheet(), sheet(), **rules), worn


def wolves(pick):
    def sheet():
        marks = pick([None, [2, 2], [1, 9]])
        body = {"undead": pick([True, False]), "wounds": pick(range(1, 11)), "lose_dice_at": marks}
        return {"age": pick(range(7)), "experience": pick(["omega", "patrol"]), **body}

    def worn(fighter):
        wounds = pick(range(fighter.wound_limit))
        lost = sum(mark <= wounds for mark in fighter.sheet.marks)
        return replace(fighter, wounds=wounds, lost_dice=("age", "cunning")[:lost])

    return document("wolves", sheet(), sheet(), tie=pick(["nothing", "both"])), worn


def shinobi(pick):
    def sheet():
        attack = {
            "stat": pick([None, "strength", "agility"]),
            "ranged": pick([True, False]),
            "damage": pick(["1d4", "2d3-3", "7", "0", "1d3-1d2", "40"]),
        }
        clan = {stat: pick(range(-2, 3)) for stat in ("strength", "agility", "endurance")}
        return {"level": pick(range(12)), "clan_bonus": clan, "usual_attack": attack}

    def worn(fighter):
        pools = {"health": pick(range(-4, 7)), "chakra": pick([1, 1, -1])}
        return replace(fighter, posture=pick(["standing", "prone"]), exposed=pick([0, 20]), **pools)

    rules = {"growth": pick(["formula", "example"]), "low_cover": pick([0, 40])}
    return document("shinobi", sheet(), sheet(), **rules), worn


def throws(referee, state, orders, faces, dice):
    """One throw of each kind that matters, with how many there are of that kind."""
    kinds, counts = {}, Counter()
    for throw in product(*(range(1, die.sides + 1) for die in dice)):
        thrown = Faces(faces | dict(zip(dice, throw, strict=True)))
        kind = sum(thrown[die] * (1 if die.fighter == "a" else -1) for die in dice)
        if dice[0].purpose == "damage":
            kind = throw
        elif dice[0].purpose in {"agility", "attack"}:
            events = referee.resolve(state, orders, thrown).events
            *_before, check = (one for one in events if isinstance(one, AgilityChecked | Attacked))
            if isinstance(check, Attacked):
                kind = check.hit
            elif check.attack.total == check.dodge.total:
                continue  # rolled again, with the same chances
            else:
                kind = check.attack.total > check.dodge.total
        kinds[kind] = thrown
        counts[kind] += 1
    return [(kinds[kind], count / counts.total()) for kind, count in counts.items()]


def worth(odds, state):
    chances = fight.exact(odds, state, unlimited())
    return np.array([chances.wins["a"], chances.wins["b"], chances.draw])


def worth_after(odds, state, orders, faces):
    outcome = odds.referee.resolve(state, orders, faces)
    if not outcome.needs:
        return worth(odds, outcome.state)
    return sum(
        chance * worth_after(odds, state, orders, thrown)
        for thrown, chance in throws(odds.referee, state, orders, faces, outcome.missing)
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("system", [duel, wolves, shinobi])
def test_a_position_is_worth_what_the_next_round_makes_of_it(system, seed):
    fight_file, worn = system(random.Random(seed).choice)
    odds, state = position(fight_file)
    state = replace(state, fighters=tuple(map(worn, state.fighters)))
    orders = odds.orders(state, SeededDice(seed))

    ahead = worth_after(odds, state, orders, Faces())
    horror = [system is wolves and fighter.has_horror for fighter in state.fighters]
    if sum(horror) == 1:
        kept = worth_after(odds, state, replace(orders, exchanges=None), Faces())
        ahead = max(ahead, kept, key=lambda ends: ends[horror.index(True)])

    assert worth(odds, state) == pytest.approx(ahead, abs=1e-12)
    assert ahead.sum() == pytest.approx(1, abs=1e-12)
