import pytest

from forums.errors import Refusal
from tests.combat.helpers import after, exchange, hand, needs, play

UNDEAD = {"undead": True}
VETERAN = {"age": 6, "experience": "warrior", "cunning": "tactician"}
ALL_THREE = [["age", 0], ["experience", 0], ["cunning", 0]]


def horror(ours, theirs, *declared):
    dice = {"a": hand(ours) | {"horror": [1]}, "b": hand(theirs) | {"horror": [1]}}
    return {"exchanges": [{"between": ["a", "b"], "horror": declared}], "dice": dice}


@pytest.mark.parametrize(("age", "sides"), [(0, 2), (2.5, 2), (3, 3), (5.9, 5), (40, 6)])
def test_the_age_die_counts_full_years(age, sides):
    assert after("wolves", a={"age": age})["a"].dice["age"] == sides


@pytest.mark.parametrize(
    ("sheet", "held"),
    [
        ({}, [3, 2, 2, 1, 1]),
        ({"wounds": 10}, [3, 3, 3, 2, 2, 2, 2, 1, 1, 1]),
        ({"wounds": 3}, [3, 2, 2]),
        ({"wounds": 4, "lose_dice_at": [1, 1]}, [1, 1, 1, 1]),
        ({"wounds": 7, "undead": True}, [3] * 6),
    ],
)
def test_dice_go_at_the_marks_but_not_with_the_last_wound(sheet, held):
    played = play("wolves", *[exchange()] * len(held), b=sheet)
    assert [len(each.state.by_id["b"].dice) for each in played.rounds] == held
    assert played.state.by_id["b"].status == "dead"


def test_the_smallest_die_goes_unless_the_wolf_chooses():
    def held(**drop):
        rounds = exchange(3), exchange(3, drop=drop)
        return list(after("wolves", *rounds, a=VETERAN, b=VETERAN)["b"].dice)

    assert held() == ["age", "cunning"]
    assert held(b=["age"]) == ["experience", "cunning"]


def test_a_die_cannot_be_given_up_again():
    with pytest.raises(Refusal, match=r"round 4: drop\.b: b has already lost"):
        play("wolves", *[exchange(drop={"b": ["age"]})] * 4)


def test_ties_that_wound_both_can_end_in_a_draw():
    one = {"wounds": 1}
    state = play("wolves", exchange(1, 1), a=one, b=one, rules={"tie": "both"}, lethal=False).state
    assert [fighter.status for fighter in state.fighters] == ["unconscious"] * 2
    assert (state.is_over, state.winner) == (True, None)


def test_horror_routs_without_a_wound_or_else_is_spent_for_nothing():
    routed = after("wolves", horror(2, 1, "a"), a=UNDEAD)["b"]
    failed = after("wolves", horror(1, 2, "a"), a=UNDEAD)["a"]
    assert (routed.status, routed.wounds) == ("fled", 0)
    assert (failed.status, failed.wounds, failed.has_horror) == ("fighting", 1, False)


def test_when_both_use_horror_the_lower_one_flees():
    assert after("wolves", horror(1, 2, "a", "b"), a=UNDEAD, b=UNDEAD)["a"].status == "fled"


def test_an_exchange_with_someone_already_out_is_skipped_and_keeps_the_horror_die():
    exchanges = [{"between": ["a", "b"]}, {"between": ["c", "b"], "horror": ["c"]}]
    assert after("wolves", exchange(exchanges=exchanges), b={"wounds": 1}, c=UNDEAD)["c"].has_horror


@pytest.mark.parametrize(
    ("setup", "asked"),
    [
        ({}, True),
        ({"lethal": False}, False),
        ({"lethal": False, "rules": {"rise_on": "defeat"}}, True),
        ({"a": {}}, False),
        ({"b": {"wounds": 1, "undead": True}}, False),
    ],
)
def test_only_the_living_beaten_by_an_undead_roll_to_rise(setup, asked):
    played = play("wolves", exchange(), **{"a": UNDEAD, "b": {"wounds": 1}} | setup)
    assert needs(played) == [("b", "rise", 4)] * asked


@pytest.mark.parametrize(("face", "rises"), [(1, False), (2, True)])
def test_a_wolf_rises_on_two_or_more(face, rises):
    last = {"dice": {"a": hand(2), "b": hand(1) | {"rise": [face]}}}
    assert after("wolves", last, a=UNDEAD, b={"wounds": 1})["b"].rises is rises


def test_a_sum_stands_in_for_faces_that_the_roller_did_not_show():
    def summed(total):
        sums = [{"fighter": "a", "dice": ALL_THREE, "total": total}]
        return {"dice": {"b": hand(1)}, "sums": sums}

    assert after("wolves", summed(4))["b"].wounds == 1
    with pytest.raises(Refusal, match="these dice cannot sum to 7"):
        play("wolves", summed(7))


def test_a_sum_is_never_split_when_one_of_its_dice_has_been_lost():
    late = {"dice": {"a": hand(1)}, "sums": [{"fighter": "b", "dice": ALL_THREE, "total": 6}]}
    played = play("wolves", exchange(), exchange(), late)
    assert needs(played) == [("b", "experience", 2), ("b", "cunning", 2)]
