"""A boss from the bestiary to the round's form, the fight file and the odds."""

import pytest
from django.urls import reverse

from characters.sheets.fighters import beast_fighter, character_fighter
from combat.odds import fight
from combat.odds.cache import odds_of
from combat.odds.effort import SECOND, Effort
from combat.odds.positions import public_position
from tests.combat.gm_page import Page
from tests.combat.helpers import SYSTEMS, play, replayed
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory

SWEEP = {"name": "Sweep", "targets": 3}
TOUGH = {"duel": {"strength": 3}, "wolves": {"wounds": 30}, "shinobi": {"level": 30}}
every_system = pytest.mark.parametrize("system", SYSTEMS)


@pytest.fixture
def lair(open_gm_page, system):
    party = ({"name": name, "side": "1", **TOUGH[system]} for name in ("Ash", "Birch", "Cedar"))
    boss = {"name": "Bear", "side": "2", "extra_attacks": 2, "moves": [SWEEP], **TOUGH[system]}
    return open_gm_page(system, *party, boss)


@every_system
def test_the_bestiary_makes_a_boss_and_an_ordinary_sheet_is_written_as_ever(gm, gm_client, system):
    forum = ForumFactory(owner=gm, system=system)
    for address, typed in (
        (reverse("characters:new_beast", args=[forum.public_id]), {"extra_attacks": "2"}),
        (
            reverse("characters:new_entry", args=[forum.public_id, "move"]),
            {"targets": "3", "common": "on"},
        ),
    ):
        fields = Page(gm_client.get(address)).fields | {"name": "Bear"} | typed
        assert gm_client.post(address, fields).status_code == 302
    sheet = beast_fighter(forum.beast_set.get())
    assert (sheet["extra_attacks"], sheet["moves"][0]["targets"]) == (2, 3)
    assert not {"extra_attacks", "harm"} & character_fighter(CharacterFactory(forum=forum)).keys()


@every_system
def test_blows_are_declared_recorded_and_given_back_by_an_undo(lair):
    lair.type({"f4-move": "Sweep", "f4-target": "f2", "f4-extra1": "f2", "f4-extra2": "-"})
    assert "→ Birch ×2, Ash, Cedar" in lair.page.text
    drawn = {name: it for name, it in lair.page.fields.items() if name.startswith("f4-")}
    lair.press("roll_resolve")
    record = lair.encounter.log.get().record
    assert record["extra_attacks"] == {"f4": ["f2"]}
    assert record["moves"]["f4"]["also"] == ["f1", "f3"]
    assert [lair.page.fields[f"f4-extra{number}"] for number in (1, 2)] == ["f2", "-"]
    file = replayed(lair.client.get(lair.url("download")).getvalue())
    assert file.state == lair.encounter.current
    assert drawn.items() <= lair.undo().fields.items()


@every_system
def test_a_rule_aims_every_blow_and_the_server_rolls_them_unseen(lair, system):
    pool = "-wounds" if system == "wolves" else "-health"
    lair.submit("ruling", "change", fighter="f3", change=pool, amount=2, reason="Old")
    page = lair.type({"f4-npc_aim": "weakest", "f4-npc_unseen": "on", "f4-move": "Sweep"})
    aimed = [page.fields[f"f4-{name}"] for name in ("target", "extra1", "extra2", "also2", "also3")]
    assert (aimed[:3], sorted(aimed[3:])) == (["f3"] * 3, ["f1", "f2"])
    assert not [name for name in page.fields if name.startswith("die-f4")]


@every_system
def test_a_correction_can_take_an_extra_attack_away(lair):
    lair.press("roll_resolve")
    lair.review(1, {"f4-extra2": "-"})
    lair.correct(1, {})
    assert len(lair.encounter.log.get().record["extra_attacks"]["f4"]) == 1


@every_system
def test_a_bosss_move_is_not_folded_away(lair):
    text = lair.page.text
    assert text.index('name="f4-move"') < text.index('id="fold-f4"')


@every_system
def test_the_odds_count_extra_attacks(system):
    played = play(system, a={"extra_attacks": 2})
    odds = odds_of(played.referee)
    assert not fight.is_likely_exact(odds, played.state)
    found = fight.simulate(odds, played.state, Effort(10 * SECOND), max_trials=150)
    assert found.wins["a"] > 0.8


@every_system
def test_the_odds_follow_a_declared_sweep_and_say_so(lair):
    lair.type({"f4-move": "Sweep"})
    lair.press("roll_resolve")
    position = public_position(lair.encounter)
    line = position.odds.plan.line(position.state, position.state.by_id["f4"])
    assert "targets: 3, extra attacks: 2" in line
    orders = position.odds.orders(position.state, fight.SeededDice(1))
    assert (len(orders.moves["f4"].also), len(orders.extra_attacks["f4"])) == (2, 2)
