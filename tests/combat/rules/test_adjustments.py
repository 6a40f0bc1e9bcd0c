import pytest

from forums.errors import Refusal
from tests.combat.helpers import after, blow, exchange, play, strike
from tests.combat.rules.posts import post_of

CALM = {"exchanges": []}
ALL_DICE = ["age", "experience", "cunning"]


def change(amount, pool="wounds", fighter="b", **more):
    return {"do": "change", "fighter": fighter, "pool": pool, "amount": amount, **more}


def wolves_rounds(*changes):
    return [CALM | {"rulings": [each]} for each in changes]


@pytest.mark.parametrize(
    ("wounds", "taken_back", "dice"),
    [(2, 1, 3), (3, 1, 2), (4, 1, 2), (4, 3, 3), (1, 1, 3), (2, 9, 3), (1, -1, 2)],
)
def test_a_wolf_gets_back_the_dice_of_the_marks_that_are_taken_back(wounds, taken_back, dice):
    rounds = wolves_rounds(change(-wounds), change(taken_back, corrects=1))
    assert list(after("wolves", *rounds)["b"].dice) == ALL_DICE[-dice:]


def test_dice_that_were_lost_before_a_healing_stay_lost():
    rounds = wolves_rounds(change(-4), change(3), change(-1), change(1, corrects=3))
    assert list(after("wolves", *rounds)["b"].dice) == ["cunning"]


def test_a_wound_moved_to_the_other_wolf_moves_the_lost_die_too_and_the_post_says_so():
    first = CALM | {"rulings": [change(-1, fighter="a"), change(-1)]}
    moved = [change(1, corrects=2, reason="A slip"), change(-1, fighter="a", corrects=2)]
    played = play("wolves", first, exchange(), CALM | {"rulings": moved})
    assert [len(wolf.dice) for wolf in played.state.fighters] == [2, 3]
    post = post_of(played, language="ru")
    assert "b получает дайс обратно: возраст d2. a теряет дайс: возраст d2." in post
    assert "Поправка за раунд 2. b: раны -1. Причина: A slip." in post


def test_a_die_that_came_back_is_rolled_and_can_be_lost_again_by_choice():
    again = exchange(rulings=[change(1, corrects=1)], drop={"b": ["cunning"]})
    b = after("wolves", *wolves_rounds(change(-2)), again)["b"]
    assert (b.wounds, list(b.dice)) == (2, ["age", "experience"])


@pytest.mark.parametrize(
    ("system", "mistake", "setup", "pool"),
    [
        ("duel", strike(), {"a": {"traits": [{"damage": 99}]}}, "health"),
        ("wolves", exchange(), {"b": {"wounds": 1}}, "wounds"),
        ("shinobi", blow(damage="21"), {}, "health"),
    ],
)
def test_an_adjustment_brings_back_the_fallen_even_when_that_ended_the_fight(
    system, mistake, setup, pool
):
    calm = CALM if system == "wolves" else {}
    played = play(system, mistake, calm | {"rulings": [change(21, pool, corrects=1)]}, **setup)
    assert [each.state.is_over for each in played.rounds] == [True, False]
    assert played.state.by_id["b"] == played.start.by_id["b"]
    with pytest.raises(Refusal, match="already over"):
        play(system, mistake, calm | {"rulings": [change(21, pool)]}, **setup)


def test_an_adjustment_does_not_undo_an_agreement():
    with pytest.raises(Refusal, match="already over"):
        play("wolves", {"ending": {}}, *wolves_rounds(change(1, corrects=1)))


def test_an_adjustment_is_for_an_earlier_round():
    with pytest.raises(Refusal, match="an earlier round"):
        play("wolves", *wolves_rounds(change(1, corrects=1)))
