"""Two systems of the same classes, played side by side through the pages."""

import json
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from characters.models import Entry
from combat.models import Encounter
from tests.factories.forums import ForumFactory
from tests.many_systems.brawl import CATS, MARKUP, TAVERN, System

SCRATCH = "die-{}-цап-царап_2-0"
LIVES = "девять жизней"


@pytest.fixture(autouse=True)
def systems(settings):
    settings.GAME_SYSTEMS = settings.GAME_SYSTEMS | {"tavern": TAVERN.parts, "cats": CATS.parts}


def begin(client, gm, system, stat):
    forum = ForumFactory(owner=gm, system=system, house_rules={"armour": 1})
    move = {"cost": 3, "effects": [{"kind": "damage", "on": "target", "amount": "1"}]}
    Entry.objects.create(forum=forum, kind="move", name="Hiss", numbers=move, common=True)
    client.post(reverse("characters:new", args=[forum.public_id]), {"name": "Ash", stat: 2})
    rows = {"row": [1, 2], "row1-who": forum.character_set.get().public_id, "row2-who": "new"}
    made_up = {"row2-sheet-name": "Soot", f"row2-sheet-{stat}": 0}
    client.post(reverse("combat:new", args=[forum.public_id]), {"start": "", **rows, **made_up})
    return forum.encounters.get()


@pytest.fixture
def cats(gm_client, gm):
    return begin(gm_client, gm, "cats", "острые-когти")


@pytest.fixture
def tavern(gm_client, gm):
    return begin(gm_client, gm, "tavern", "brawn")


def send(client, fight, url=None, **fields):
    fight.refresh_from_db()
    return client.post(url or fight.gm_url, {"version": fight.version, **fields}, follow=True)


def scratch(client, fight, face, **fields):
    fields |= {SCRATCH.format("f1"): face, "f2-что-делать": "wait"}
    return send(client, fight, action="resolve", **fields)


def now(fight, fighter):
    return Encounter.objects.get(pk=fight.pk).current.by_id[fighter]


def post_on(page):
    return "\n".join(part.source for offer in page.context["offers"] for part in offer.parts)


def test_each_has_its_own_fields_dice_pools_and_statuses(gm_client, cats, tavern):
    page = send(gm_client, tavern, action="resolve", **{"die-f1-punch-0": 5, "f2-do": "wait"})
    scratch(gm_client, cats, 5)

    assert now(tavern, "f2").held == {"grit": 4, "ale": 10}
    assert now(cats, "f2").held == {"задор": 10, LIVES: 4}
    assert [(now(each, "f2").status, now(each, "f2").able) for each in (tavern, cats)] == [
        ("tipsy", True),
        ("зол", True),
    ]
    assert "Soot: tipsy." in post_on(page)
    assert "5 + 2 (brawn) = 7" in post_on(page)


def test_a_status_that_cannot_act_ends_the_fight(gm_client, cats, tmp_path):
    scratch(gm_client, cats, 6)
    scratch(gm_client, cats, 6)
    assert "Soot удирает" in gm_client.get(cats.get_absolute_url()).text

    saved, printed = tmp_path / "fight.json", StringIO()
    saved.write_bytes(gm_client.get(reverse("combat:download", args=[cats.public_id])).content)
    call_command("replay", saved, "--json", stdout=printed)
    assert json.loads(printed.getvalue())["fighters"]["f2"]["status"] == "на дереве"
    assert Encounter.objects.get().finished


def test_a_move_hurts_the_life_pool_and_is_paid_from_the_cost_pool(gm_client, cats):
    scratch(gm_client, cats, 1, **{"f1-move": "Hiss"})
    assert now(cats, "f1").held == {"задор": 7, LIVES: 10}
    assert now(cats, "f2").held == {"задор": 10, LIVES: 7}


def test_a_hidden_fighter_is_told_by_the_life_pool(gm_client, cats):
    scratch(gm_client, cats, 6)
    state = Encounter.objects.get().current
    narrator = CATS.fights.narrator(state, veiled=frozenset({"f2"}))
    assert narrator.standing(state.by_id["f2"])[0].text.startswith("badly hurt")


def test_a_pasted_die_is_known_by_the_systems_synonym(gm_client, cats):
    page = send(gm_client, cats, paste="Ash: лапа 1d6 = 4")
    assert [item.options[item.chosen] for item in page.context["found"]] == [f"Ash: царап{MARKUP}"]


def test_its_words_stay_text_on_every_page_and_in_every_post(gm_client, client, cats):
    forum, fight = [cats.forum.public_id], [cats.public_id]
    ruling = {"fighter": "f1", "kind": "bonus:острые-когти", "amount": "1", "rounds": 3}
    impose = reverse("combat:ruling", args=[*fight, "effect"])
    pages = [send(gm_client, cats, impose, reason="Sharpened", **ruling)]
    pages += [scratch(gm_client, cats, 4), gm_client.get(impose)]
    assert now(cats, "f2").held[LIVES] == 4
    pages.append(send(gm_client, cats, action="roll_out"))

    character = cats.forum.character_set.get()
    urls = [character.get_absolute_url(), reverse("combat:correct", args=[*fight, 1])]
    urls += [
        reverse(f"combat:{name}", args=fight) for name in ("fight", "aftermath", "whole", "rolls")
    ]
    urls += [
        reverse(name, args=forum)
        for name in ("forums:rules", "forums:settings", "characters:new", "characters:roster")
    ]
    urls += [reverse("combat:new", args=forum), reverse("forums:new"), reverse("combat:inbox")]
    pages += map(gm_client.get, urls)

    for page in pages:
        assert page.status_code == 200, page.request["PATH_INFO"]
        assert "<b>[" not in page.text, page.request["PATH_INFO"]
    post = post_on(pages[1])
    assert "%(x)s" in post.replace("\u2060", "")
    assert "[url]" not in post
    assert MARKUP.replace("<b>", "&lt;b&gt;") in pages[1].text


def test_a_new_version_shows_its_new_words(gm_client, settings, tavern):
    send(gm_client, tavern, action="resolve", **{"die-f1-punch-0": 1, "f2-do": "wait"})
    urls = [tavern.get_absolute_url(), tavern.forum.character_set.get().get_absolute_url()]
    assert all("brawn" in gm_client.get(url).text for url in urls)

    words = replace(TAVERN.sheets.vocabulary, causes={"brawn": "muscle"})
    settings.GAME_SYSTEMS = {"tavern": System("Inn", "do", words, version=2).parts}
    for page in map(gm_client.get, urls):
        assert "muscle" in page.text
        assert "Tavern" not in page.text
