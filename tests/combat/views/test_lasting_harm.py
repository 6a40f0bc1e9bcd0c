"""The house rule by which a duellist's lost health and a wolf's wounds outlast the fight."""

import random

import pytest
from django.urls import reverse

from characters.sheets.fighters import available_characters
from combat.systems.custom.publishing.moving import forum_move
from forums.services.house_rules import house_rules_save
from tests.combat.views.test_later_outcomes import Career

POOLS = {"duel": "health", "wolves": "wounds"}
both = pytest.mark.parametrize("system", POOLS)


class Scarred(Career):
    """Someone who bears 10."""

    def __init__(self, gm, client, system, rule="lasting"):
        build = {"wounds": 10} if system == "wolves" else {}
        super().__init__(gm, client, system, {"after_fight": rule}, **build)

    @property
    def taken(self):
        return self.character.build.get("harm", {}).get("taken", 0)

    def wound(self, gm_page, damage):
        change = ("-" if damage > 0 else "+") + POOLS[self.forum.system]
        gm_page.submit(
            "ruling", "change", fighter="f1", reason="A blow", change=change, amount=abs(damage)
        )
        gm_page.submit("end", winner="2")
        return gm_page

    def grow(self, step, **fields):
        address = reverse("characters:grow", args=[self.character.public_id, step])
        return self.client.post(address, {"version": self.character.version, **fields})


@pytest.fixture
def scarred(gm, gm_client, system):
    return Scarred(gm, gm_client, system)


@both
def test_by_default_a_fight_leaves_no_mark_and_nobody_is_offered_healing(gm, gm_client, system):
    fresh = Scarred(gm, gm_client, system, "healed")
    fresh.fight(3)
    assert fresh.taken == 0
    for page in (fresh.forum, fresh.character):
        assert "/heal/" not in gm_client.get(page.get_absolute_url()).text


@both
def test_the_next_fight_begins_where_the_last_one_ended(scarred):
    scarred.fight(3)
    assert scarred.start().encounter.current.by_id["f1"].life == (7, 10)
    scarred.fight(-2)
    assert scarred.taken == 1


@pytest.mark.parametrize("system", ["wolves"])
def test_old_wounds_cost_the_smallest_dice(scarred):
    scarred.edit(age_months=60, cunning="trickster")
    scarred.fight(4)
    assert scarred.start().encounter.current.by_id["f1"].dice == {"age": 5, "cunning": 3}
    assert (
        "fights without: experience d2"
        in scarred.client.get(scarred.character.get_absolute_url()).text
    )


@both
def test_whoever_is_out_stays_out_until_healed_and_the_history_says_so(scarred):
    scarred.grow("hurt", amount=50)
    assert scarred.character not in available_characters(scarred.forum)
    scarred.grow("heal", amount=3, reason="Herbs")
    assert scarred.taken == 7
    assert scarred.character in available_characters(scarred.forum)
    line = scarred.character.history.first()
    assert (line.reason, line.lines[0]) == ("Herbs", "Healing")
    healing = reverse("characters:grow", args=[scarred.character.public_id, "heal"])
    assert "heal in full, which is by 7" in scarred.client.get(healing).text
    scarred.grow("heal")
    assert scarred.taken == 0


@both
def test_two_fights_at_once_both_count_and_each_is_taken_back_alone(scarred):
    first, second = scarred.start(), scarred.start()
    scarred.apply(scarred.wound(first, 2))
    scarred.apply(scarred.wound(second, 3))
    assert scarred.taken == 5
    scarred.take_back(first)
    assert scarred.taken == 3


@both
def test_reopening_a_fight_whose_wounds_were_healed_does_not_deal_them_again(scarred):
    first = scarred.fight(4)
    scarred.grow("heal")
    scarred.fight(2)
    scarred.take_back(first)
    assert scarred.taken == 2
    scarred.apply(first)
    assert scarred.taken == 2


@both
def test_taking_an_outcome_back_and_applying_it_again_changes_nothing(scarred):
    lots, fights = random.Random(7), []
    for _step in range(8):
        if scarred.taken > 6 or lots.random() < 0.3:
            scarred.grow("heal", amount=lots.randint(2, 5))
        else:
            fights.append(scarred.fight(lots.randint(1, 3)))
        if fights:
            before, fight = scarred.taken, lots.choice(fights)
            scarred.take_back(fight)
            scarred.apply(fight)
            assert scarred.taken == before


@pytest.mark.parametrize("system", ["duel"])
def test_a_new_maximum_neither_fells_nor_raises(scarred):
    scarred.grow("hurt", amount=10)
    scarred.edit(strength=2)
    assert scarred.taken == 14
    scarred.grow("heal", amount=1)
    scarred.edit(strength=0)
    assert scarred.taken == 9


@both
def test_giving_up_the_house_rule_heals_everyone(scarred):
    scarred.fight(3)
    house_rules_save(forum=scarred.forum, chosen={}, user=scarred.gm)
    assert scarred.taken == 0


@both
def test_the_editable_copy_keeps_the_rule_and_the_harm(scarred, gm, system):
    scarred.fight(3)
    forum_move(forum=scarred.forum, user=gm)
    assert scarred.character.build["pools"] == {POOLS[system]: 7 if system == "duel" else 3}
