"""Two fights that differ only in hidden numbers must look the same to the public."""

import re

import pytest

from combat.models import Encounter
from tests.combat.gm_page import SURE_HIT, GmPage, dice

WOLF_DICE = dice(f1_age=6, f1_experience=2, f1_cunning=2, f2_experience=1, f2_cunning=1)
WARD = {"kind": "bonus", "to": "damage", "rounds": 3}
# The open fighter, two versions of the hidden one, and the round's fields for each.
TWINS = {
    "duel": (
        {"strength": 2, "agility": 5},
        ({"strength": 1, "agility": 1, "reaction": 1}, {"strength": 4, "agility": 3}),
        (SURE_HIT, SURE_HIT),
    ),
    "wolves": (
        {"age": 6},
        ({"age": 3, "wounds": 7}, {"age": 5, "cunning": "tactician", "wounds": 9}),
        (WOLF_DICE | dice(f2_age=3), WOLF_DICE | dice(f2_age=5)),
    ),
    "shinobi": (
        {},
        ({"level": 4}, {"level": 9, "clan_bonus": {"agility": 1}}),
        tuple(dice(f1_attack=99, f1_damage=2, f2_attack=face) for face in (1, 9)),
    ),
}


@pytest.fixture
def twins(open_gm_page):
    def twins(system):
        hero, versions, rounds = TWINS[system]
        for amount, (version, typed) in enumerate(zip(versions, rounds, strict=True), start=1):
            moves = [{"name": "Ward", "effects": [WARD | {"amount": amount}]}]
            secret = {"name": "Bear", "hidden": True, "moves": moves} | version
            style = {"layout": "detailed", "bars": True}
            gm_page = open_gm_page(
                system, hero | {"name": "Ash"}, secret, name="F", post_style=style
            )
            gm_page.submit("ruling", "change", fighter="f2", amount="1", reason="Thorns")
            gm_page.resolve(typed | {"f2-move": "Ward"})
            yield gm_page

    return twins


def public_face(gm_page, client):
    visitor = GmPage(client, gm_page.encounter)
    pages = [visitor.get(*page) for page in (("fight",), ("round", 1), ("rolls",), ("poll", 0))]
    contexts = (context.flatten() for page in pages for context in page.context)
    assert not any(isinstance(value, Encounter) for each in contexts for value in each.values())
    posts = [*gm_page.page.posts.values(), *gm_page.get("whole").posts.values()]
    text = "\n".join([*(page.text for page in pages), *posts])
    for code in (gm_page.public_id, gm_page.encounter.forum.public_id):
        text = text.replace(code, "")
    return re.sub(r"(?:[0-9a-f]{4}-){3}[0-9a-f]{4}|\w{64}|\d+:\d\d", "", text).splitlines()


@pytest.mark.parametrize("system", TWINS)
def test_no_public_page_or_post_depends_on_a_hidden_number(twins, client, system):
    first, second = (public_face(gm_page, client) for gm_page in twins(system))
    assert first == second
    assert any("lightly hurt" in line for line in first)


def test_the_servers_rolls_for_a_hidden_fighter_are_listed_without_faces(twins, client):
    gm_page = next(twins("wolves"))
    gm_page.press("roll")
    rolls = GmPage(client, gm_page.encounter).get("rolls").context["rolls"]
    assert {(roll.die.face, roll.die.sides) for roll in rolls if roll.name == "Bear"} == {
        (None, None)
    }
    assert all(roll.die.face for roll in rolls if roll.name == "Ash")


def test_the_file_is_for_gms_only_until_they_reveal_it(twins, client):
    gm_page = next(twins("duel"))
    assert "health 9/12" in gm_page.page.text
    assert client.get(gm_page.url("download")).status_code == 403
    assert gm_page.client.get(gm_page.url("download")).json()["fighters"][1]["salt"]
    gm_page.submit("details", revealed="on")
    assert client.get(gm_page.url("download")).status_code == 200
    assert "health 9/12" in GmPage(client, gm_page.encounter).get("fight").text


def test_the_same_hidden_sheet_gives_each_fight_a_different_fingerprint(open_gm_page):
    sheets = {"name": "Ash"}, {"name": "Bear", "hidden": True}
    assert len({open_gm_page("duel", *sheets).encounter.fingerprint for _fight in range(2)}) == 2
