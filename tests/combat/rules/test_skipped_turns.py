import pytest

from combat.drafting.fields import as_values, prefix_of
from combat.drafting.questions import Questionnaire
from combat.rules.dice import NoDice
from forums.errors import Refusal
from forums.systems import registered
from tests.combat.helpers import SYSTEMS, after, attack, exchange, play, turn
from tests.combat.rules.posts import post_of

MOVE = {"name": "Bite", "cost": 1, "effects": [{"kind": "sure_hit"}]}


def declared(played, **answers):
    """The round's orders, when these fighters give only these answers."""
    values = {}
    for fighter, given in answers.items():
        values |= as_values(fighter, given)
    table = Questionnaire(played.state, values)
    orders = registered(played.referee.setup.system).fights.ask(table)
    return orders | {"moves": table.moves}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("third", [None, {}])
def test_a_round_that_everyone_skips_needs_no_dice_and_changes_nobody(system, third):
    start = play(system, a={"moves": [MOVE]}, c=third)
    orders = declared(start, **dict.fromkeys(start.state.by_id, registered(system).fights.idle))
    orders = start.referee.load_orders(orders)
    outcome = start.referee.resolve(start.state, orders, NoDice())
    assert (outcome.state.rounds, outcome.state.fighters) == (1, start.state.fighters)
    assert not start.referee.dice_ahead(start.state, orders)


@pytest.mark.parametrize(
    ("faces", "tie", "wounds"),
    [((2, 1), "nothing", [0, 0]), ((1, 2), "nothing", [1, 0]), ((1, 1), "both", [1, 0])],
)
def test_a_wolf_that_only_defends_can_be_wounded_but_wounds_nobody(faces, tie, wounds):
    wolves = after("wolves", exchange(*faces, defending=["a"]), rules={"tie": tie})
    assert [wolf.wounds for wolf in wolves.values()] == wounds


def test_the_post_says_why_the_higher_sum_dealt_no_wound():
    post = post_of(play("wolves", exchange(defending=["a"])), language="ru")
    assert "a только защищается. a отбивает атаку, но ран не наносит." in post


def test_a_defender_starts_no_exchange_whatever_else_was_entered():
    start = play("wolves", a={"undead": True, "moves": [MOVE]}, c={})
    entered = {"defends": True, "target": "c", "horror": True, "move": "Bite"}
    orders = declared(start, a=entered, b={"target": "a"}, c={"target": "b"})
    exchanges = [{"between": ["b", "a"]}, {"between": ["c", "b"]}]
    assert orders == {"exchanges": exchanges, "defending": ["a"], "moves": {}}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"moves": {"a": {"name": "Bite"}}}, "a only defends"),
        ({"exchanges": [{"between": ["a", "b"], "horror": ["a"]}]}, "a only defends"),
        ({"defending": ["z"]}, "defending: There is no fighter “z”"),
    ],
)
def test_a_defence_that_makes_no_sense_is_refused(record, cause):
    with pytest.raises(Refusal, match=cause):
        play("wolves", {"defending": ["a"]} | record, a={"undead": True, "moves": [MOVE]})


def test_a_skipped_shinobis_wait_holds_until_their_turn_and_then_lapses():
    waits = {"turns": [turn("a"), turn("b", {"do": "wait", "then": attack("a", damage="2")})]}
    start, idle = play("shinobi", waits), registered("shinobi").fights.idle
    assert after("shinobi", waits, declared(start, a=idle, b=idle))["b"].wait is None
    sprung = declared(start, a=idle | {f"wait_{prefix_of('b')}": True}, b=idle)
    assert after("shinobi", waits, sprung | {"dice": {"b": {"attack": [99]}}})["a"].health == 8
