"""The chain of a duel in which each repeats one action, built from the duel's own sums.

A round is three independent things: the reaction check, which moves the carried bonuses, and each
fighter's strike, which moves that fighter's streak. The chain is their tensor product.
"""

import math
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from combat.odds.arrays import Floats
from combat.odds.dice import contest, totals
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.systems.duel.odds.race import race
from combat.systems.duel.rules import sums
from combat.systems.duel.rules.records import Action, Fighter
from combat.systems.duel.rules.sheet import HouseRules, Stat

MARGINS = totals([sums.DIE], [sums.DIE])
# Who strikes when the first fighter's reaction total is higher, equal and lower.
STRIKERS = ((True, False), (True, True), (False, True))


class Carry(NamedTuple):
    losses: int
    poised: bool
    first_strike: bool = False


class Side(NamedTuple):
    fighter: Fighter
    action: Action

    def stat(self, stat: Stat) -> int:
        return self.fighter.sheet.standing[stat] + self.action.boost.get(stat, 0)


Tempo: TypeAlias = tuple[Carry, Carry]


def solve(
    first: Fighter,
    second: Fighter,
    actions: tuple[Action, Action],
    rules: HouseRules,
    effort: Effort,
) -> Split:
    if not any(action.victim for action in actions):
        return Split(0, 0, endless=1)
    us, them = Side(first, actions[0]), Side(second, actions[1])
    tempo = _tempo_moves(us, them, rules)
    our_steps, our_goal, ours = _strike_moves(us, them, rules, seat=0)
    their_steps, their_goal, theirs = _strike_moves(them, us, rules, seat=1)
    moods = tempo.shape[-1] * ours.shape[-1] * theirs.shape[-1]
    effort.spend(150 + moods**2 / 8)
    strikes = np.einsum("oaik,objl->oabijkl", ours, theirs)
    moves = np.einsum("otu,oabijkl->abtijukl", tempo, strikes)
    moves = moves.reshape(len(our_steps), len(their_steps), moods, moods)
    return race(moves, (our_steps, their_steps), (our_goal, their_goal), effort)


def hit_chance(lead: int) -> float:
    """Equal totals are rolled again, so only the other two outcomes count."""
    hit, _again, miss = contest(MARGINS, lead)
    return hit / (hit + miss)


def _tempo_moves(us: Side, them: Side, rules: HouseRules) -> Floats:
    """By the outcome of the reaction check, from each pair of carried bonuses to the next."""
    attackers = bool(us.action.victim), bool(them.action.victim)
    if not all(attackers):
        # There is no reaction check, so what is carried never counts.
        return np.array([[[float(strikers == attackers)]] for strikers in STRIKERS])
    reactions = us.stat("reaction"), them.stat("reaction")
    ours, theirs = (
        Carry(one.losses, one.poised, one.first_strike) for one in (us.fighter, them.fighter)
    )
    tempos: list[Tempo] = [(ours, theirs)]
    found = []
    for source, tempo in enumerate(tempos):
        for outcome, chance in enumerate(_reaction(tempo, reactions, rules)):
            if chance:
                we_strike, they_strike = STRIKERS[outcome]
                after = _after(tempo[0], struck=we_strike), _after(tempo[1], struck=they_strike)
                if after not in tempos:
                    tempos.append(after)
                found.append((outcome, source, tempos.index(after), chance))
    moves = np.zeros((len(STRIKERS), len(tempos), len(tempos)))
    for outcome, source, target, chance in found:
        moves[outcome, source, target] = chance
    return moves


def _reaction(
    tempo: Tempo, reactions: tuple[int, int], rules: HouseRules
) -> tuple[float, float, float]:
    quicker = sums.strikes_first(tempo[0].first_strike, tempo[1].first_strike)
    if quicker is not None:
        return float(quicker == 0), 0, float(quicker == 1)
    ours, theirs = (sums.carried(carry.losses, poised=carry.poised) for carry in tempo)
    edges, carries = sums.reaction_bonuses(reactions, (ours, theirs), rules)
    return contest(MARGINS, edges[0] + carries[0] - edges[1] - carries[1])


def _after(carry: Carry, *, struck: bool) -> Carry:
    part: sums.Part = "struck" if struck else "lost"
    return Carry(*sums.carried_after(part, carry.losses, poised=carry.poised))


def _strike_moves(
    us: Side, them: Side, rules: HouseRules, *, seat: int
) -> tuple[list[int], int, Floats]:
    """The damage that the attacker can deal and must deal, in its largest common unit; and, by
    the outcome of the reaction check and the damage, the moves from streak to streak."""
    attacker, target, sheet = us.fighter, them.fighter, us.fighter.sheet
    edges = sums.edges(us.stat("agility"), them.stat("agility"), rules)
    chance = hit_chance(edges[0] - edges[1])
    # The present streak comes first. Without a combo, all streaks are as good as one.
    streaks = [(attacker.streak + ahead) % sums.COMBO for ahead in range(sums.COMBO)]
    streaks = streaks if sheet.has_combo else streaks[:1]
    damages = [min(_damage(us, them, streak, rules), target.health) for streak in streaks]
    steps = [0, *set(damages)]
    moves = np.zeros((len(STRIKERS), len(steps), len(streaks), len(streaks)))
    for (outcome, strikers), (source, streak) in product(enumerate(STRIKERS), enumerate(streaks)):
        hits = ((True, chance), (False, 1 - chance)) if strikers[seat] else ((None, 1.0),)
        for hit, share in hits:
            after = sums.streak_after(streak, hit=hit, rules=rules)
            step = steps.index(damages[source]) if hit else 0
            moves[outcome, step, source, streaks.index(after) if sheet.has_combo else 0] += share
    unit = math.gcd(*steps)
    return [step // unit for step in steps], -(-target.health // unit), moves


def _damage(us: Side, them: Side, streak: int, rules: HouseRules) -> int:
    sheet, defending = us.fighter.sheet, them.action.do == "defend"
    has_block = them.fighter.sheet.has_block
    return sums.damage(
        us.stat("strength") + sheet.extra_damage,
        doubled=sums.is_doubled(streak, has_combo=sheet.has_combo),
        blocked=sums.is_blocked(has_block=has_block, defending=defending, rules=rules),
        rules=rules,
    )
