"""Any system that is accepted plays to a result or to a refusal."""

import copy
import json
import random

import pytest

from combat.drafting.questions import Questionnaire
from combat.models.stored_states import StoredStates
from combat.narration import phrases
from combat.odds.dice import SeededDice
from combat.rules.referee import dump_events
from combat.systems.base import referee_of, system_behind
from forums.errors import Refusal
from tests.combat.helpers import fight_file
from tests.combat.systems.custom.files import NAMES, definition
from tests.combat.systems.custom.random_systems import RandomSystem

JUNK = [None, True, -1, 0, 10**30, 1.5, "", "x", "1/0", "1d6", "health", [], [{}], {}, {"do": "x"}]


def play_through(rules, chance, rounds=6):
    """With random answers to the page's questions. It returns how many rounds were played."""
    setup = fight_file("custom", c={"side": "a"}, b={"hidden": True}, definition=rules)
    del setup["rounds"]
    referee = referee_of(setup)
    fights, state = system_behind(referee).fights, referee.start()
    states = StoredStates(referee, setup, ())
    while not state.is_over and state.rounds < rounds:
        fights.ask(table := Questionnaire(state, {}))
        answers = {
            each.name: chance.choice([*each.options])
            for each in table.controls
            if each.options and chance.random() < 0.4
        }
        orders = referee.load_orders(fights.ask(Questionnaire(state, answers)))
        assert all(die.sides > 1 for die in referee.dice_ahead(state, orders))
        outcome = referee.resolve(state, orders, SeededDice(chance.randrange(10**6)))
        state, stored = outcome.state, json.dumps(dump_events(outcome.events))
        assert referee.load_events(json.loads(stored)) == outcome.events
        assert states.load(json.loads(json.dumps(states.dump(state)))) == state
        for fighter in state.fighters:
            assert all(each.minimum <= each.left <= each.maximum for each in fighter.levels)
        for narrator in (fights.narrator(state, veiled=veiled) for veiled in (True, False)):
            for tell in (narrator.headline, narrator.aside, narrator.sums):
                assert "None" not in "".join(phrases.plain(tell(each)) for each in outcome.events)
    return state.rounds


def test_random_systems_play(request):
    played = 0
    for seed in range(request.config.getoption("runs") or 60):
        chance = random.Random(seed)
        try:
            played += play_through(RandomSystem(chance).file(), chance)
        except Refusal as refusal:
            cause = str(refusal)
        else:
            continue
        assert any(words in cause for words in ("never ends", "by zero", "too many", "requires"))
    assert played > 150


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_system_is_refused_or_plays(name):
    chance, refused = random.Random(name), 0
    for _damage in range(15):
        rules = place = copy.deepcopy(definition(name))
        while True:
            key = chance.choice([*place] if isinstance(place, dict) else range(len(place)))
            if not (place[key] and isinstance(place[key], dict | list)) or chance.random() < 0.1:
                break
            place = place[key]
        place[key] = chance.choice(JUNK)
        try:
            play_through(rules, chance, rounds=2)
        except Refusal:
            refused += 1
    assert refused
