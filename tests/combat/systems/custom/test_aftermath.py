from combat.services.aftermath import aftermath_take_back
from tests.combat.systems.custom.sheets import (
    apply_outcome,
    claws,
    fresh,
    page,
    publish,
    shown,
    summary,
    with_life_renamed,
    wounding_fight,
)


def take_back(fight, user):
    aftermath_take_back(encounter=fresh(fight), user=user)


def test_two_fights_at_once_both_count_and_each_is_taken_back(alder, gm):
    first, second = wounding_fight(alder, 3), wounding_fight(alder, 4)
    apply_outcome(first, gm), apply_outcome(second, gm)
    assert shown(alder)["Health"] == "3/10"
    take_back(first, gm)
    assert shown(alder)["Health"] == "6/10"
    take_back(second, gm)
    assert shown(alder)["Health"] == "10/10"


def test_a_loss_that_was_healed_is_neither_given_back_nor_taken_twice(alder, gm, gm_client):
    apply_outcome(first := wounding_fight(alder, 5), gm)
    page(gm_client, "characters:grow", alder, "rest").send()
    apply_outcome(wounding_fight(alder, 4), gm)
    take_back(first, gm)
    assert shown(alder)["Health"] == "6/10"
    apply_outcome(first, gm)
    assert shown(alder)["Health"] == "6/10"


def test_an_outcome_finds_a_pool_that_has_been_renamed(alder, clan, gm):
    fight = wounding_fight(alder, 3)
    publish(clan, with_life_renamed(), gm)
    apply_outcome(fight, gm)
    assert shown(alder)["Life"] == "7/10"
    publish(clan, claws(), gm)
    take_back(fight, gm)
    assert shown(alder)["Health"] == "10/10"


def test_an_outcome_leaves_alone_a_pool_that_no_longer_carries(alder, clan, gm):
    fight = wounding_fight(alder, 3)
    publish(clan, claws(pools=[{"name": "health", "max": "10"}]), gm)
    apply_outcome(fight, gm)
    assert shown(alder)["Health"] == "10"


def test_a_sheet_that_new_rules_made_illegal_still_takes_its_wounds(alder, clan, gm):
    fight = wounding_fight(alder, 3)
    publish(clan, claws(budget="-1"), gm)
    apply_outcome(fight, gm)
    assert (shown(alder)["Health"], summary(alder).standing.label) == ("7/10", "against the rules")


def test_a_maximum_raised_during_the_fight_does_not_bring_the_fallen_round(alder, clan, gm):
    fight, rules = wounding_fight(alder, 10), claws()
    rules["pools"][0]["max"] = "15"
    publish(clan, rules, gm)
    apply_outcome(fight, gm)
    assert shown(alder)["Health"] == "0/15"
    take_back(fight, gm)
    assert shown(alder)["Health"] == "15/15"
