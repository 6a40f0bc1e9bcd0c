import io

import pytest
from django.urls import reverse
from openpyxl import load_workbook

import characters.demo
from characters.demo.ledger import keep_a_ledger
from characters.ledger.fields import extras_shown, fields_of
from tests.characters.ledger.pages import fresh, give
from tests.characters.tables.pages import bring_in, download, preview
from tests.combat.systems.custom.files import definition
from tests.factories.characters import CharacterFactory, EntryFactory, extra_field
from tests.factories.forums import ForumFactory
from tests.tabs import Tab

PACK = (
    "Name;Pack;Coins;Secret\nAsh;Grey;1 200;Fears fire\nElm;grey;-3;-\nOak;Red;;\nTotal;All;1197;"
)


def previewed(client, forum, saved, **answers):
    page = Tab(
        client, reverse("characters:table", args=[forum.public_id]), preview(client, forum, saved)
    )
    return page.refused(**{"preview": "again"} | answers) if answers else page


def shown(character):
    extras = extras_shown(fields_of(fresh(character.forum)), fresh(character).extras)
    return {extra.label: extra.text for extra in extras}


def test_unknown_columns_become_fields_only_when_the_gm_saves(gm_client, forum):
    page = previewed(gm_client, forum, PACK, preview="all", **{"secret-3": "on"})
    assert fresh(forum).extra_fields == []
    page.send()
    pack, coins, secret = fields_of(fresh(forum))
    assert [each.kind for each in (pack, coins, secret)] == ["choice", "counter", "text"]
    assert ([each.name for each in pack.options], secret.public) == (["Grey", "Red"], False)
    assert [shown(each) for each in forum.character_set.all()] == [
        {"Pack": "Grey", "Coins": "1200", "Secret": "Fears fire"},
        {"Pack": "Grey", "Coins": "−3"},
        {"Pack": "Red", "Coins": "0"},
    ]


def test_answers_that_were_not_previewed_are_shown_first(gm_client, forum):
    page = previewed(gm_client, forum, PACK).refused(**{"kind-2": "counter"})
    assert not forum.character_set.exists()
    assert "Nothing is saved yet" in page.text
    assert "Nothing is saved yet" not in previewed(gm_client, forum, PACK, preview="all").text
    page.send()
    assert [each.name for each in fields_of(fresh(forum))] == ["Coins"]


def test_a_column_named_as_a_lasting_pool_is_told_its_header(gm, gm_client):
    pools = [{"name": "health", "max": 10}, {"name": "prey", "max": 9, "start": 0, "carries": True}]
    rules = {"format": 1, "name": "Foxes", "pools": pools, "actions": [{"name": "Wait"}]}
    forum = ForumFactory(owner=gm, system="custom", definition=rules)
    table = preview(gm_client, forum, "Name;Prey;Pack\nAsh;2;Grey").context["table"]
    assert table.ignored == ["Prey (if it is “Prey now”, give it that header)", "Pack"]


def test_an_update_changes_only_the_filled_cells_and_can_be_reversed(gm_client, forum):
    coins, mentor = extra_field(forum, "Coins"), extra_field(forum, "Mentor", "text")
    fang, claw = (EntryFactory(forum=forum, name=name) for name in ("Fang", "Claw"))
    ash = CharacterFactory(
        forum=forum,
        name="Ash",
        description="Tall",
        notes="Spy",
        build={"budget": 5, "strength": 2},
        extras={coins.key: 5, mentor.key: "Oak"},
        entries=[fang],
    )
    table = "Name;Strength;Agility;Coins;Mentor;Description;Notes;Player;Special moves\n"
    page = previewed(gm_client, forum, f"{table}ASH;;3;8;-;;-;Kim;Claw\nElm;1", update="on")
    assert "Coins: 5 → 8 (+3)" in page.text
    page.send()
    assert (fresh(ash).name, ash.description, ash.notes, ash.player_key) == (
        "Ash",
        "Tall",
        "",
        "kim",
    )
    assert ash.build == {"budget": 5, "strength": 2, "agility": 3}
    assert (ash.extras, list(ash.entries.all())) == ({coins.key: 8}, [claw])
    assert forum.character_set.count() == 2
    gm_client.post(reverse("characters:grant", args=[forum.public_id, 1]), {"reason": "Old file"})
    assert fresh(ash).extras == {coins.key: 5}


def test_a_reward_given_after_the_preview_is_not_overwritten(gm_client, forum):
    coins, ash = extra_field(forum, "Coins"), CharacterFactory(forum=forum, name="Ash")
    page = previewed(gm_client, forum, "Name;Coins\nAsh;2", update="on")
    give(gm_client, forum, [ash], **{coins.key: 5})
    assert "has changed since the preview" in gm_client.get(page.send().url).text
    assert fresh(ash).extras == {coins.key: 5}


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi", "defined"])
def test_a_forums_own_export_updates_nothing(gm, gm_client, system):
    if system == "defined":
        forum = ForumFactory(owner=gm, definition=definition("move-list"))
        cast = CharacterFactory.create_batch(2, forum=forum)
    else:
        cast = characters.demo.populate(forum := ForumFactory(owner=gm, system=system), gm)
    keep_a_ledger(forum, cast, gm)
    page = previewed(gm_client, forum, download(gm_client, forum, "csv"), update="on")
    table = page.response.context["table"]
    assert [row.problems or row.update.lines for row in (*table.bad, *table.updated)] == []
    assert len(table.unchanged) == len(cast)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_fields_stay_text_in_a_spreadsheet_and_import_back(gm, gm_client, forum, extension):
    other = ForumFactory(owner=gm)
    for each in (forum, other):
        extra_field(each, "=1+1", "text")
        extra_field(each, "Coins (gold)")
        extra_field(each, "Coins (silver)")
        extra_field(each, "Pack", "choice", options=["@Grey, old", "Red"])
    extras = {"xf0": "=A1", "xf1": -4, "xf2": 7, "xf3": "x0"}
    CharacterFactory(forum=forum, extras=extras)
    saved = download(gm_client, forum, extension)
    if extension == "csv":
        assert all(f"\"'{text}" in saved.decode() for text in ("=1+1", "=A1", "@Grey"))
    else:
        rows = load_workbook(io.BytesIO(saved)).active.iter_rows()
        assert "f" not in {cell.data_type for row in rows for cell in row}
    bring_in(gm_client, other, saved)
    assert other.character_set.get().extras == extras


@pytest.mark.parametrize("cell", ["12,000", "1.250"])
def test_a_column_of_ambiguous_numbers_is_not_quietly_made_a_text(gm_client, forum, cell):
    page = previewed(gm_client, forum, f"Name;Coins\nAsh;{cell}\nElm;{cell}\nOak;7", preview="all")
    page.send()
    assert [field.kind for field in fields_of(fresh(forum))] == ["counter"]
    assert [shown(each) for each in forum.character_set.all()] == [{"Coins": "7"}]
