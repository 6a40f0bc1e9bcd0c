import random
from collections import Counter
from itertools import combinations, product

import pytest

from combat.tournaments.rules.draw import dice_for, has_empty_pair, picks, slots_drawn
from combat.tournaments.rules.formats import FORMATS
from combat.tournaments.rules.matches import Facts, Fight


def slots_of(kind, count, chance):
    faces = [chance.randint(1, sides) for sides in dice_for(count)]
    return slots_drawn(faces, FORMATS[kind].filled_slots(count))


def played_out(kind, count, chance, *, withdrawals=0.0):
    """No result may change on the way, and nobody may have two fights at once."""
    slots, fights, left, decided = slots_of(kind, count, chance), [], [], {}
    while (bracket := FORMATS[kind].bracket(slots, Facts(fights, left))).present is not None:
        assert not bracket.places
        now = {place: each for place, each in enumerate(bracket.matches) if not each.is_open}
        assert decided.items() <= now.items()
        decided, due = now, [each for each in bracket.matches if each.status == "due"]
        assert max(Counter(each for match in due for each in match.fighters).values()) == 1
        match = chance.choice(due)
        if chance.random() < withdrawals:
            left.append(chance.choice(sorted(set(filter(None, slots)) - bracket.out)))
        else:
            winner = chance.choice([*match.fighters, None])
            fights.append(Fight(len(fights), frozenset(match.fighters), True, winner))
    return bracket, fights, left


def test_every_order_is_drawn_by_exactly_one_throw():
    throws = product(*(range(1, sides + 1) for sides in dice_for(5)))
    orders = [tuple(pick.fighter for pick in picks(faces)) for faces in throws]
    assert len(orders) == len(set(orders)) == 120
    assert picks([3, 1]) == [(3, 3, 3), (1, 2, 1), (2, 1, 1)]


@pytest.mark.parametrize("count", [*range(2, 18), 33, 64])
def test_a_knock_out_leaves_one_unbeaten_and_beats_each_other_once(count):
    bracket, fights, _left = played_out("knockout", count, random.Random(count))
    beaten = Counter(
        each for fight in fights if fight.winner for each in fight.pair - {fight.winner}
    )
    [champion] = [each for each, place in bracket.places.items() if place == 1]
    assert beaten == Counter(set(range(1, count + 1)) - {champion})
    assert bracket.counted == {fight.key for fight in fights}
    assert all(match.status != "bye" for stage in bracket.stages[1:] for match in stage)


@pytest.mark.parametrize("count", range(3, 65))
def test_byes_never_meet_and_are_shared_between_the_halves(count):
    filled = FORMATS["knockout"].filled_slots(count)
    half = len(filled) // 2
    assert half < count == sum(filled)
    assert not has_empty_pair(filled)
    assert abs(sum(filled[:half]) - sum(filled[half:])) <= 1


@pytest.mark.parametrize("count", [*range(2, 10), 16])
def test_in_a_round_robin_everyone_meets_everyone_once(count):
    bracket, fights, _left = played_out("round_robin", count, random.Random(count))
    pairs = combinations(range(1, count + 1), 2)
    assert Counter(fight.pair for fight in fights) == Counter(map(frozenset, pairs))
    for score in bracket.scores:
        own = [fight.winner for fight in fights if score.fighter in fight.pair]
        assert score.points == 2 * own.count(score.fighter) + own.count(None)
        assert score.won + score.drawn + score.lost == count - 1
    points = [score.points for score in bracket.scores]
    assert points == sorted(points, reverse=True)


@pytest.mark.parametrize("kind", FORMATS)
def test_whoever_withdraws_there_is_a_winner_who_has_not(kind):
    for seed in range(100):
        chance = random.Random(seed)
        count = chance.randint(2, 9)
        bracket, _fights, left = played_out(kind, count, chance, withdrawals=0.3)
        first = {each for each, place in bracket.places.items() if place == 1}
        assert first
        assert first.isdisjoint(left)
        assert len(bracket.places) == count


@pytest.mark.parametrize(
    ("results", "places"),
    [
        ([(1, 2), (2, 3), (3, 1)], {1: 1, 2: 1, 3: 1}),
        ([(2, 1), (1, 3), (1, 4), (2, 3), (4, 2), (3, 4)], {2: 1, 1: 2, 3: 3, 4: 4}),
    ],
)
def test_equals_are_parted_by_their_own_fights_or_share_the_place(results, places):
    fights = [Fight(key, frozenset(pair), True, pair[0]) for key, pair in enumerate(results)]
    slots = [1, 2, 3, 4 if len(places) == 4 else None]
    assert FORMATS["round_robin"].bracket(slots, Facts(fights, [])).places == places
