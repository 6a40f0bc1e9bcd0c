"""The rules editor on a forum's check."""

import pytest

from tests.combat.checks.helpers import results, rolled, url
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
