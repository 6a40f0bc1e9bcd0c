"""A system that is only named in the settings gets every shared page."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils.module_loading import import_string

from characters.models import Character
from combat.models import Encounter
from forums.systems import GameSystem, registered
from tests.factories.forums import ForumFactory


@pytest.fixture
def forum(settings, gm):
    parts = {part: f"tests.fourth_system.sumo.{part}" for part in ("rulebook", "sheets", "fights")}
    settings.GAME_SYSTEMS = settings.GAME_SYSTEMS | {"sumo": parts}
    return ForumFactory(owner=gm, system="sumo", house_rules={"difficulty": 6})


@pytest.fixture
def fight(gm_client, forum):
    gm_client.post(
        reverse("characters:new", args=[forum.public_id]), {"name": "Boulder", "weight": 2}
    )
    rows = {"row": [1, 2], "row1-who": Character.objects.get().public_id, "row2-who": "new"}
    made_up = {"row2-sheet-name": "Pebble", "row2-sheet-weight": 0}
    gm_client.post(reverse("combat:new", args=[forum.public_id]), {"start": "", **rows, **made_up})
    return Encounter.objects.get()


def send(client, fight, url=None, **fields):
    fight.refresh_from_db()
    return client.post(url or fight.gm_url, {"version": fight.version, **fields}, follow=True)


def test_it_gets_an_encounter_page_that_asks_for_its_dice(gm_client, fight):
    page = gm_client.get(fight.gm_url)
    assert 'name="f1-do" value="shove"' in page.text
    assert [(field.name, field.die.sides) for field in page.context["preview"].die_fields] == [
        ("die-f1-shove-0", 8)
    ]


def test_it_gets_posts(gm_client, fight):
    page = send(gm_client, fight, action="resolve", **{"die-f1-shove-0": 5, "die-f2-shove-0": 6})
    *told, _mark, call = page.context["offers"][0].parts[0].source.splitlines()
    assert [*told, call] == [
        "[b]Round 1. Boulder gains a step. Pebble slips.[/b]",
        "[b]Boulder[/b] — steps 3/3",
        "[b]Pebble[/b] — steps 2/3",
        '[spoiler="The sums"]Boulder: 5 + 2 (weight) = 7.',
        "Pebble: 6.",
        "Over to Boulder and Pebble.",
    ]


def test_it_gets_corrections(gm_client, fight):
    send(gm_client, fight, action="resolve", **{"die-f1-shove-0": 5, "f2-do": "stand"})
    correct = reverse("combat:correct", args=[fight.public_id, 1])
    review = send(gm_client, fight, correct, action="review", **{"die-f1-shove-0": 1})
    reviewed = review.context["plan"].preview.played.fingerprint
    send(gm_client, fight, review.request["PATH_INFO"], reason="A typo", reviewed=reviewed)
    assert Encounter.objects.get().current.by_id["f2"].steps == 3


def test_it_gets_a_fight_file_and_the_other_pages(gm_client, forum, fight, tmp_path):
    send(gm_client, fight, action="roll_out", **{"f2-do": "stand"})
    saved, printed = tmp_path / "fight.json", StringIO()
    saved.write_bytes(gm_client.get(reverse("combat:download", args=[fight.public_id])).content)
    call_command("replay", saved, "--json", stdout=printed)
    assert json.loads(printed.getvalue())["fighters"]["f2"] == {"status": "down", "steps": 0}

    urls = [
        reverse(f"combat:{name}", args=[fight.public_id])
        for name in ("fight", "aftermath", "whole")
    ]
    urls += [reverse(f"forums:{name}", args=[forum.public_id]) for name in ("rules", "settings")]
    urls += [reverse("combat:inbox"), Character.objects.get().get_absolute_url()]
    assert [gm_client.get(url).status_code for url in urls] == [200] * len(urls)


@pytest.mark.parametrize(
    "path",
    [
        "characters.systems.values.Dossier",
        "combat.odds.system.Build",
        "combat.questions.Control",
        "combat.questions.Questionnaire",
        "combat.rules.referee.Outcome",
        "combat.worksheet.Worksheet",
    ],
)
def test_a_name_of_the_first_release_is_still_there(path):
    assert isinstance(import_string(path), type)


@pytest.mark.parametrize("key", ["duel", "wolves", "shinobi"])
def test_settings_of_the_first_release_find_the_built_in_systems(key):
    old = {
        "rulebook": f"characters.rulebooks.{key}.rulebook",
        "sheets": f"characters.systems.{key}.sheets",
        "fights": f"combat.systems.{key}.fights",
        "odds": f"combat.odds.{key}.system.odds",
    }
    for part in old:
        assert getattr(GameSystem(key, old), part) is getattr(registered(key), part)
