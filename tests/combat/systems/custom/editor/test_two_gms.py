"""Repeated and late requests, other tabs and other GMs."""

from django.urls import reverse

from forums.services.system_versions import system_version_add
from tests.combat.systems.custom.editor.pages import Page
from tests.tabs import Tab

ATTACK = ("actions", 0)
TABLE = (*ATTACK, "steps", 1)
MAX = ("pools", 0, "max")


def rows(page):
    return page.file["actions"][0]["steps"][1]["table"]


def test_a_repeated_or_late_step_changes_nothing(editor):
    page = editor("one-die-table", *ATTACK)
    copy = page.body({}, f"copy:{page.thing(*TABLE, 'table', 1).address}")
    edit = page.body({page.at(*MAX): "6"})

    for body in (copy, copy, edit, page.body({}, "undo"), edit, copy):
        page.send(body)

    assert (len(rows(page)), page.file["pools"][0]["max"]) == (5, "5")


def test_an_edit_finds_its_row_after_another_gm_has_moved_it(editor, other_gm):
    page = editor("one-die-table", *ATTACK)
    miss = page.at(*TABLE, "table", 1, "outcome")
    other_gm(page, *ATTACK).press(f"remove:{page.thing(*TABLE, 'table', 0).address}")

    page.type(miss, "wide")

    assert [row["outcome"] for row in rows(page)] == ["wide", "hit", "critical hit"]


def test_the_same_field_keeps_the_first_edit_and_offers_the_second(editor, other_gm):
    page = editor("one-die-table")
    other_gm(page).type(page.at(*MAX), "7")

    page.type(page.at(*MAX), "8")

    assert page.file["pools"][0]["max"] == "7"
    assert "You typed “8”" in Page(page.client, page.forum).text
    page.press(page.offered("mine:"))
    assert page.file["pools"][0]["max"] == "8"
    assert "You typed" not in page.text


def test_what_is_typed_into_a_removed_thing_is_shown_and_does_not_bring_it_back(editor):
    page = editor("one-die-table", *ATTACK)
    miss = page.thing(*TABLE, "table", 1).address
    Page(page.client, page.forum).press(f"remove:{miss}")

    page.type(f"{miss}.when", "round > 2")

    assert len(rows(page)) == 3
    assert "“round &gt; 2”" in page.text


def test_a_page_whose_action_is_gone_leads_to_the_front_page(editor, other_gm):
    page = editor("one-die-table", *ATTACK)
    other_gm(page).press(f"remove:{page.thing(*ATTACK).address}")

    response = page.send(page.body({}), is_drawn=False)

    assert response["HX-Redirect"].endswith("/system/edit/")


def test_a_pages_own_renaming_is_no_clash(editor):
    page = editor("one-die-table", *ATTACK)
    page.send(page.body({page.at(*ATTACK, "steps", 0, "roll"): "swing"}), is_drawn=False)

    page.type(page.at(*TABLE, "on"), "swing + 1")

    assert page.file["actions"][0]["steps"][1]["on"] == "swing + 1"


def test_undo_takes_back_ones_own_change_and_never_anothers(editor, other_gm):
    page = editor("one-die-table")
    page.type(page.at(*MAX), "6")
    page.type(page.at("name"), "Mine")
    other = other_gm(page)
    other.type(page.at(*MAX), "7")

    page.press("undo")
    page.press("undo")

    assert (page.file["name"], page.file["pools"][0]["max"]) == ("One die, one table", "7")
    assert "Another GM has changed it since" in page.text


def test_an_old_page_cannot_discard_what_it_has_not_seen(editor, other_gm):
    page = editor("one-die-table")
    other_gm(page).type(page.at(*MAX), "7")

    page.press("discard")

    assert page.file["pools"][0]["max"] == "7"


def test_a_page_goes_on_working_after_its_draft_is_published(editor):
    page = editor("one-die-table")
    name = f"{page.blank('stat')}.name"
    page.type(name, "luck of the day")
    Tab(page.client, reverse("systems:publish", args=[page.forum.public_id])).send()
    page.forum.refresh_from_db()

    page.type(name, "fate")

    assert page.forum.system_version == 2
    assert page.file["stats"] == [{"name": "fate", "id": "luck_of_the_day"}]


def test_a_page_still_means_the_same_things_after_the_draft_is_discarded(editor):
    page = editor("one-die-table")
    page.type(page.at("name"), "Mine")
    Page(page.client, page.forum).press("discard")

    page.type(next(name for name in page.fields if ".pools." in name and "max" in name), "9")

    assert page.file == page.forum.definition | {"pools": [{"name": "health", "max": "9"}]}


def test_a_draft_says_that_a_newer_version_has_come(editor):
    page = editor("one-die-table")
    page.type(page.at(*MAX), "9")

    system_version_add(
        forum=page.forum, definition=page.forum.definition | {"name": "New"}, author=""
    )

    assert "Another version was published" in Page(page.client, page.forum).text
