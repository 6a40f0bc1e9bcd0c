import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from combat.services.drafts import draft_of
from combat.systems.custom.editor.drafts import (
    system_draft_definition,
    system_draft_exists,
)
from combat.systems.custom.editor.outline import outline_of
from combat.systems.custom.publishing.archived_drafts import check_outline
from combat.systems.custom.publishing.files import read_system
from forumfight.archive.importing import forum_import
from forums.errors import Refusal
from tests.combat.helpers import fight_document
from tests.combat.systems.custom.files import NAMES, definition
from tests.combat.systems.custom.sheets import (
    apply_outcome,
    claws,
    fresh,
    page,
    publish,
    shown,
    with_life_renamed,
    wounding_fight,
)
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.drafts import put_draft
from tests.factories.forums import ForumFactory, UserFactory
from tests.operations.archives import every, exported, open_every_page, packed, rows_of
from tests.tabs import Tab


def upload(client, forum, saved):
    path = reverse("systems:publish", args=[forum.public_id])
    file = SimpleUploadedFile("rules.json", saved)
    return Tab(client, path, client.post(path, {"upload": "1", "file": file}))


def as_file(rules, encoding="utf-8"):
    return json.dumps(rules, ensure_ascii=False, indent=2).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_is_read_in_any_encoding(encoding):
    rules = claws(name="Когти и клыки", about="Правила нашего форума, придуманные для проверки.")
    assert read_system(as_file(rules, encoding)) == rules


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"[]", "not a system file"),
        (b'{"format": 1,', "Line 1, column 14"),
        (b'{"format": 1, "fighters": []}', "holds no system"),
        (b'{"format": 1, "name": "\\ud800"}', ""),
        (b'{"format": 1, "name": "a\\u0000"}', "NUL"),
        (b" " * 2_000_001, "at most 200 KB"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_system_is_refused_with_its_cause(saved, cause):
    with pytest.raises(Refusal) as refused:
        read_system(saved)
    assert cause in str(refused.value)


def test_every_fault_of_an_upload_is_listed_with_its_place(clan, gm_client):
    text = upload(gm_client, clan, as_file(claws(budget="levle", order="agilty"))).text
    assert "Points to spend: " in text
    assert "Order of turns: " in text


def test_an_upload_is_shown_then_published_then_announced(clan, gm_client):
    alder = CharacterFactory(forum=clan, build={"stats": {"strength": 5}})
    untouched = CharacterFactory(forum=clan, build={"unlimited": True})
    rules = claws(budget="4")
    rules["pools"][0]["max"] = "10 + strength"
    preview = upload(gm_client, clan, as_file(rules))
    assert "Health: 20/20 → 15/15" in preview.text
    assert "Take back 1." in preview.text
    assert clan.system_versions.count() == 1

    announced = gm_client.get(preview.send().url).text

    assert "The combat rules have changed: version 2" in announced
    change = alder.history.get()
    assert (change.reason, change.lines[0]) == (
        "Version 2 of the rules",
        "Condition: against the rules",
    )
    assert not untouched.history.exists()
    assert gm_client.get(reverse("systems:download", args=[clan.public_id, 2])).json() == rules


def test_a_renaming_changes_no_sheet(clan, gm):
    build = {"choices": {"rank": ["warrior"]}, "pools": {"health": 3}}
    alder, rules = CharacterFactory(forum=clan, build=build), with_life_renamed()
    rules["choices"][0]["options"][1] |= {"name": "knight", "id": "warrior"}
    publish(clan, rules, gm)
    assert (shown(alder)["Life"], shown(alder)["Rank"]) == ("3/12", "knight")
    assert not alder.history.exists()


def test_what_was_removed_comes_back_with_an_earlier_version(clan, gm, gm_client):
    build = {"stats": {"level": 3}, "choices": {"rank": ["warrior"], "traits": ["tough"]}}
    alder, rules = CharacterFactory(forum=clan, build=build), claws(budget="6")
    del rules["stats"][2], rules["choices"][0]["options"][1], rules["choices"][1]["options"][1]
    publish(clan, rules, gm)
    page(gm_client, "characters:edit", alder).send(
        **{"stat-agility": "3", "choice-traits": "quick"}
    )
    assert (shown(alder)["Rank"], "Level" in shown(alder)) == ("pupil", False)

    Tab(gm_client, reverse("systems:publish", args=[clan.public_id]) + "?restore=1").send()

    sheet = shown(alder)
    assert (sheet["Level"], sheet["Rank"], sheet["Traits"]) == ("3", "warrior", "quick, tough")
    assert [each.number for each in clan.system_versions.all()] == [3, 2, 1]


def test_a_stale_tab_publishes_nothing_that_it_did_not_show(clan, gm, gm_client):
    put_draft(clan, claws(name="One"))
    tab = page(gm_client, "systems:publish", clan)
    put_draft(clan, claws(name="Two"))
    tab = tab.refused()
    assert "The draft has changed" in tab.text
    publish(clan, claws(name="Three"), gm)
    tab = tab.refused()
    assert "The rules have changed" in tab.text
    assert "undoes that version" in tab.text
    assert tab.send().status_code == 302
    clan.refresh_from_db()
    assert (clan.rulebook.name, clan.system_version) == ("Two", 3)
    assert not system_draft_exists(clan)


def test_an_unsound_draft_cannot_be_published(clan, gm_client):
    put_draft(clan, claws(name="One"))
    tab = page(gm_client, "systems:publish", clan)
    put_draft(clan, claws(budget="levle"))
    assert "Did you mean “level”?" in tab.refused().text
    assert clan.system_versions.count() == 1


def test_a_running_fight_keeps_its_version_for_newcomers_too(clan, gm, gm_client, client):
    fight = make_fight_of_characters(clan)
    assert "keeps the rules" not in page(gm_client, "combat:gm_page", fight).text
    late = CharacterFactory(forum=clan, build={"pools": {"health": 4}})
    publish(clan, with_life_renamed(), gm)
    for tab in (page(gm_client, "combat:gm_page", fight), page(client, "combat:fight", fight)):
        assert "This fight: “Claws”, version 1. The forum: version 2." in tab.text
    page(gm_client, "combat:join", fight).send(button="start", **{"row1-who": late.public_id})
    assert draft_of(fresh(fight)).joins[0]["start"] == {"health": 4}


def test_a_fight_file_imports_only_where_it_can_be_played(clan, forum, gm_client):
    document = fight_document(make_fight(ForumFactory(definition=claws(name="Other"))))
    assert read_system(as_file(document))["name"] == "Other"
    for home in (clan, forum):
        file = SimpleUploadedFile("fight.json", as_file(document))
        answer = page(gm_client, "combat:import", home).send(file=file)
    assert "This is a “Other” fight" in answer.text
    assert "This fight: “Other”." in page(gm_client, "combat:gm_page", clan.encounters.get()).text


@pytest.fixture
def archive(clan, alder, gm):
    apply_outcome(wounding_fight(alder, 3), gm)
    publish(clan, claws(pools=[{"name": "health", "max": "9"}]), gm)
    make_fight_of_characters(clan)
    put_draft(clan, claws(budget="levle"))
    return exported(clan)


def test_an_archive_carries_every_version_and_the_draft(archive, gm, gm_client):
    copy = forum_import(file=io.BytesIO(archive), owner=gm, as_copy=True).forum
    versions = every(rows_of(archive), "systemversion")
    assert len(versions) == 2
    assert every(rows_of(exported(copy)), "systemversion") == versions
    assert system_draft_definition(copy) == claws(budget="levle")
    open_every_page(gm_client, copy)


@pytest.mark.parametrize("name", NAMES)
def test_any_samples_draft_may_come_in_an_archive(name):
    assert check_outline(outline_of(definition(name)), "en") is None


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: rows.pop(1), "gap or a repeat"),
        (lambda rows: rows.pop(2), "gap or a repeat"),
        (lambda rows: rows.append(rows.pop(2)), "out of place"),
        (lambda rows: rows[3]["systemdraft"].update(based_on=3), "based_on"),
        (lambda rows: rows[3]["systemdraft"]["outline"].update(stats=[1]), "not a draft"),
        (lambda rows: rows[3]["systemdraft"]["outline"].update(each_turn=[{"uid": "a"}]), "not a"),
        (lambda rows: rows[0]["forum"].update(definition=None), "not a system file"),
        (lambda rows: rows[0]["forum"].update(system="duel"), "definition"),
        (lambda rows: rows[0]["forum"]["definition"].update(name="X"), "not the one"),
        (lambda rows: rows[1]["systemversion"]["definition"].update(budget="x"), "Points to"),
    ],
)
def test_an_archive_with_spoilt_versions_is_refused(archive, spoil, cause):
    spoil(rows := rows_of(archive))
    with pytest.raises(Refusal, match=cause):
        forum_import(file=io.BytesIO(packed(rows)), owner=UserFactory())


def test_rules_that_nobody_has_played_by_are_shown_whole_and_not_as_changes(clan, gm_client):
    tab = upload(gm_client, clan, as_file(claws(budget="9")))
    assert "How a fight goes" in tab.text
    assert "What changes in the rules" not in tab.text
    assert tab.send().url == reverse("forums:rules", args=[clan.public_id])
    assert "What changes in the rules" in upload(gm_client, clan, as_file(claws())).text
