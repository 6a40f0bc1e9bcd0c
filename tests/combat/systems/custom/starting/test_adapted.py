"""Each copy is held against the built-in system, on the same dice."""

import random
from itertools import product

import pytest

from combat.systems.custom.analysis.warnings import warnings_of
from combat.systems.custom.starting.adapted import adaptable_keys, adapted_system
from forums.systems import registered
from tests.combat.helpers import attack, fight_file, turn
from tests.combat.systems.custom.starting.playing import fought, numbers, referee_of

SIDES = ("ab", "ba")


class DiceByPlace:
    """A face depends on the round, the fighter, the die's sides and its purpose's first word."""

    def __init__(self, seed):
        self.seed = seed

    def face(self, die):
        place = f"{self.seed} {die.fighter} {die.purpose.split()[0]} {die.index}"
        return random.Random(place).randint(1, die.sides)

    def lumps(self, hand):
        return ()


class DiceBySides(DiceByPlace):
    def face(self, die):
        return random.Random(f"{self.seed} {die.fighter} {die.sides}").randint(1, die.sides)


def assert_alike(key, rules, sheets, copies, rounds, pools, dice=DiceByPlace):
    """`rounds` has each round's orders for the built-in system, and the turns for its copy."""
    setup = fight_file(key, a=sheets[0], b=sheets[1], rules=rules)
    del setup["rounds"]
    referees = (
        registered(key).fights.from_json(setup),
        referee_of(adapted_system(key, "en", rules), *copies),
    )
    states = [referee.start() for referee in referees]
    for number, (orders, turns) in enumerate(rounds):
        states = [
            referee.resolve(state, referee.load_orders(each), dice(f"{sheets} {number}")).state
            for referee, state, each in zip(
                referees, states, (orders, {"turns": turns}), strict=True
            )
        ]
        for built_in, copy in zip(*(state.fighters for state in states), strict=True):
            assert (pools(built_in), built_in.able) == (pools(copy), copy.able), (number, rules)
        if states[0].is_over:
            return
    pytest.fail("The fight did not end.")


def duel_rounds(pick):
    for _round in range(200):
        actions, turns = {}, {}
        for own, other in SIDES:
            stat = pick.choice(["strength", "agility", "reaction"])
            boost = pick.randint(0, 2)
            attacks = pick.random() < 0.75
            actions[own] = (attack(other) if attacks else {"do": "defend"}) | {
                "boost": {stat: boost}
            }
            deed = attack(other) if attacks else {"do": "defence"}
            turns[own] = {"actions": [deed], "inputs": {f"{stat} boost": boost}}
        yield {"actions": actions}, turns


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"bonus_cap": 1},
        {"carried_bonus": "roll"},
        {"combo_break": "any"},
        {"block_rounding": "up"},
        {"block": "defending"},
    ],
    ids=str,
)
def test_the_duels_copy_fights_as_the_duel_does_under_its_house_rules(rules):
    pick = random.Random(1)
    for _fight in range(6):
        stats = ("strength", "agility", "reaction")
        sheets = [{stat: pick.choice([0, 1, 4, 5]) for stat in stats} for _fighter in "ab"]

        assert_alike(
            "duel", rules, sheets, sheets, duel_rounds(pick), lambda it: it.pools["health"]
        )


@pytest.mark.parametrize(("tie", "age"), [*product(("nothing", "both"), range(8))])
def test_the_wolves_copy_fights_as_the_wolves_do(tie, age):
    sheets = [
        {"age": age, "experience": "warrior", "cunning": "trickster"},
        {"age": 3, "experience": "skilled_fighter", "wounds": 3 + age},
    ]
    copies = [
        {"age": age, "combat experience": "warrior", "wiles": "trickster"},
        {"age": 3, "combat experience": "skilled fighter", "wound limit": 3 + age},
    ]
    turns = {own: {"actions": [{"do": "exchange", "target": other}]} for own, other in SIDES}
    rounds = [({}, turns)] * 50

    assert_alike("wolves", {"tie": tie}, sheets, copies, rounds, lambda it: it.life, DiceBySides)


@pytest.mark.parametrize("rules", [{}, {"growth": "example"}, {"all_out": 35}], ids=str)
def test_the_shinobis_copy_fights_as_the_shinobi_do(rules):
    pick = random.Random(2)
    shifts = [{"strength": 1, "agility": -1}, {"agility": 1, "endurance": 1, "strength": -2}]
    sheets = [{"level": 3, "shifts": each} for each in shifts]
    copies = [{"level": 3, **each} for each in shifts]
    manoeuvres = {
        "punch": {"stat": "strength"},
        "shuriken": {"stat": "agility", "ranged": True},
        "all-out attack": {"stat": "strength", "do": "all_out"},
    }
    rounds = []
    for _round in range(150):
        picked = [(own, other, pick.choice([*manoeuvres])) for own, other in SIDES]
        orders = [
            turn(own, attack(other, damage="1d4") | manoeuvres[name]) for own, other, name in picked
        ]
        turns = {own: {"actions": [{"do": name, "target": other}]} for own, other, name in picked}
        rounds.append(({"turns": orders}, turns))

    assert_alike("shinobi", rules, sheets, copies, rounds, lambda it: dict(it.pools))


@pytest.mark.parametrize("key", adaptable_keys())
def test_a_copy_plays_alike_in_both_languages_under_any_house_rules(key):
    choices = {rule.name: dict(rule.choices) for rule in registered(key).rulebook.house_rules}
    for place in (0, -1):
        rules = {name: [*values][place] for name, values in choices.items() if values}

        english, russian = (fought(adapted_system(key, each, rules), 1) for each in ("en", "ru"))

        assert english[-1].is_over
        assert numbers(english) == numbers(russian)


@pytest.mark.parametrize("key", adaptable_keys())
def test_the_editor_has_nothing_to_warn_of(key):
    assert warnings_of(adapted_system(key, "en")) == []
