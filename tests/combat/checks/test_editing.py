"""The rules editor on a forum's check."""

import pytest

from combat.systems.custom.checks.editing import page_of
from combat.systems.custom.checks.ready import check_add_ready
from tests.combat.checks.helpers import own_check, results, rolled, url
from tests.tabs import Tab


def field(page, ending):
    return next(name for name in page.form().fields if name.endswith(ending))


def press(page, button):
    address, fields = page.filled()
    page.client.post(address, fields | {"action": button})


def test_a_change_counts_from_the_next_roll_and_can_be_undone(gm_client, hunt, heron, server_faces):
    page = Tab(gm_client, url("edit", hunt))
    assert "20%" in page.text  # no trail, with an ordinary agility
    page.send(**{field(page, ".formula"): "1d6", field(page, ".name"): "Fishing"})
    hunt.refresh_from_db()
    assert (hunt.name, results(rolled(hunt, heron))[0].dice[0].sides) == ("Fishing", 6)
    for _change in range(2):
        press(Tab(gm_client, url("edit", hunt)), "undo")
    assert Tab(gm_client, url("edit", hunt)).value(field(page, ".formula")) == "1d20 + agility"


def test_a_fault_is_named_in_the_editor_and_stops_the_rolling(gm_client, hunt, heron):
    page = Tab(gm_client, url("edit", hunt))
    page.send(**{field(page, ".formula"): "1d20 + agilty"})
    editor = gm_client.get(url("edit", hunt)).text
    assert "Did you mean “agility”?" in editor
    assert "Add the stat" not in editor
    assert "Mend its steps" in gm_client.get(hunt.get_absolute_url()).text


def test_a_slip_in_a_wording_is_pointed_out(gm_client, hunt):
    page = Tab(gm_client, url("edit", hunt))
    wording = next(it for it in page.form().fields if ".table." in it and it.endswith(".text"))
    page.send(**{wording: "{wolf} sleeps"})
    assert "There is no placeholder {wolf}" in gm_client.get(url("edit", hunt)).text


@pytest.mark.parametrize("button", ["drop:%s", "copy:%s", "create:stats:luck", "discard"])
def test_nothing_but_the_steps_can_be_changed(gm_client, hunt, button):
    page, before = Tab(gm_client, url("edit", hunt)), hunt.outline
    press(page, button.replace("%s", field(page, ".name").removesuffix(".name")))
    hunt.refresh_from_db()
    assert hunt.outline == before


def test_steps_are_worded_for_a_sheet_and_not_for_a_fight(gm_client, hunt):
    check = own_check(
        hunt.forum, {"gain": "prey", "amount": "2"}, {"lose": "prey", "amount": "1d4 + 1"}
    )
    cards = page_of(check, 1)["listing"].cards
    assert [(card.lead, card.sentence) for card in cards] == [
        ("Add", "On the sheet: prey +2."),
        ("Subtract", "On the sheet: prey −(1d4 + 1)."),
    ]
    page = gm_client.get(url("edit", hunt), headers={"Accept-Language": "ru"}).text
    assert "Прибавить: prey" in page
    assert not [word for word in ("Боец", "боец", "Шкала", "шкале") if word in page]


def test_an_empty_check_says_what_to_type(gm_client, forum):
    page = gm_client.get(url("edit", check_add_ready(forum=forum, key="blank"))).text
    assert "Type the dice below" in page
    assert "spends a turn" not in page


def test_a_wolfs_dice_are_suggested_without_their_sizes(gm_client, pack):
    page = gm_client.get(url("edit", check_add_ready(forum=pack, key="hunt"))).text
    assert "cunning" in page
    assert "cunning_die" not in page
