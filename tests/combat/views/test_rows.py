"""The form of a big fight, as the server draws it with no script."""

import pytest

from tests.combat.drafting.crowds import PLAYERS, SYSTEMS, bear_hunt
from tests.combat.gm_page import dice

pytestmark = pytest.mark.django_db


def rows(page):
    return {row.prefix: row for side in page.context["sides"] for row in side}


def opened(page):
    return [prefix for prefix in rows(page) if f'id="row-{prefix}" open' in page.text]


def test_three_fighters_keep_their_cards():
    page = bear_hunt("duel", PLAYERS[:2]).page
    assert not rows(page)
    assert len(page.context["fighter_statuses"]) == 3


@pytest.mark.parametrize("system", SYSTEMS)
def test_four_are_closed_rows_by_side(system):
    page = bear_hunt(system).page
    names = [[row.status.name for row in side] for side in page.context["sides"]]
    assert names == [["Ash", "Birch", "Cedar"], ["Bear"]]
    assert opened(page) == []
    assert rows(page)["f2"].doing.endswith("→ Bear")


def test_a_row_tells_what_is_not_as_usual():
    page = bear_hunt("duel").type({"f4-target": "f2", "f4-agility": "2"})
    assert rows(page)["f4"].doing == "Attack → Birch, agility +2"


def test_an_error_opens_its_row():
    assert opened(bear_hunt("duel").type(dice(f2_agility=9) | {"f4-npc_unseen": "on"})) == ["f2"]


def test_folded_dice_open_their_row_once_the_round_waits_for_them():
    gm_page = bear_hunt("wolves")
    page = gm_page.type(dice(f1_age=1))
    assert opened(page) == ["f4"]
    assert page.text.count('<p class="dice-caption">against Cedar</p>') == 1
    assert opened(gm_page.type({"f4-npc_unseen": "on"})) == []


def test_one_who_is_out_keeps_a_row_with_no_fields():
    gm_page = bear_hunt("duel")
    page = gm_page.submit("ruling", "leave", fighter="f1", reason="Home")
    assert list(rows(page)) == ["f2", "f3", "f1", "f4"]
    assert not any("f1" in name for name in page.fields)


def test_a_finished_fight_shows_its_fighters_again():
    gm_page = bear_hunt("duel")
    assert len(gm_page.submit("end", winner="1").context["fighter_statuses"]) == 4


def test_a_crowds_round_is_summed_up_by_how_it_leaves_each_fighter():
    gm_page = bear_hunt("wolves")
    faces = {it: "1" if "f4" in it else "2" for it in gm_page.page.fields if it.startswith("die-")}
    assert gm_page.type(faces).context["verdict"] == "Bear — 3 wounds of 5."
