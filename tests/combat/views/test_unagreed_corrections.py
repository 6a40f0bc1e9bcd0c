"""Nothing of a correction is public or lasting until it is agreed, and none counts twice."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from tests.combat.gm_page import HIT, MISS, SURE_HIT, GmPage, Page, Tab, dice
from tests.factories.characters import CharacterFactory
from tests.factories.combat import ONIWA, RYUGA


def public(gm_page, name="fight", *args):
    return GmPage(Client(), gm_page.encounter).get(name, *args)


def open_correction(gm_page, number):
    gm_page.path = gm_page.url("correct", number)
    return gm_page.reload()


def discard(gm_page, number):
    gm_page.client.post(gm_page.url("discard", number))
    gm_page.path = gm_page.url("gm_page")
    return gm_page.reload()


@pytest.fixture
def rolled_hit(gm_page, server_faces):
    """Онива's agility die is roll no. 3."""
    server_faces += [6, 1, 6, 1]
    gm_page.press("roll_resolve")
    return gm_page


@pytest.mark.parametrize("face", ["1", ""])
def test_a_discarded_replacement_leaves_the_round_as_it_was(rolled_hit, server_faces, face):
    gm_page, fingerprint = rolled_hit, rolled_hit.encounter.fingerprint
    server_faces += [1]
    gm_page.submit("replace_roll", 1, face=face, reason="A private doubt")
    assert "A private doubt" not in public(gm_page, "rolls").text
    discard(gm_page, 1)
    assert gm_page.encounter.roll_count == (4 if face else 5)
    assert "A private doubt" not in Client().get(gm_page.url("download")).text
    gm_page.undo()
    gm_page.resolve({})
    assert gm_page.encounter.fingerprint == fingerprint


@pytest.mark.parametrize("face", ["6", ""])
def test_an_agreed_replacement_is_in_the_round_and_in_public_view(rolled_hit, server_faces, face):
    gm_page = rolled_hit
    server_faces += [6]
    gm_page.submit("replace_roll", 4, face=face, reason="Rolled on the forum")
    gm_page.correct(1, {"f1-no_dodge": "on"})
    assert gm_page.encounter.log.get().record["dice"]["f2"]["agility"] == [6]
    assert gm_page.encounter.rolls.last().entry() in gm_page.encounter.log.get().record["rolls"]
    assert "Roll no. 4 was replaced. Reason: Rolled on the forum." in public(gm_page).text


def test_discarding_buys_no_new_roll(rolled_hit):
    for _try in range(2):
        rolled_hit.submit("replace_roll", 1, reason="Again")
        discard(rolled_hit, 1)
    assert rolled_hit.encounter.roll_count == 5


def test_a_die_rolled_in_a_discarded_correction_does_not_outrank_the_typed_one(
    gm_page, server_faces
):
    server_faces += [1]
    gm_page.resolve(SURE_HIT)
    fingerprint = gm_page.encounter.fingerprint
    open_correction(gm_page, 1)
    gm_page.press("roll:die-f1-agility-0", dice(f1_agility=""))
    discard(gm_page, 1)
    gm_page.undo()
    gm_page.resolve({})
    assert (gm_page.encounter.roll_count, gm_page.encounter.fingerprint) == (1, fingerprint)


def test_an_unfinished_correction_is_pointed_out(gm_page):
    gm_page.resolve(HIT)
    open_correction(gm_page, 1)
    assert "This is your edited copy" in gm_page.type(dice(f1_agility=6)).text
    assert "round 1 was begun and not finished" in gm_page.get("gm_page").text
    assert "not finished" not in discard(gm_page, 1).text


@pytest.fixture
def adjusted(gm_page):
    """Round 1 was a hit, and has been adjusted to a miss."""
    gm_page.resolve(SURE_HIT, MISS)
    gm_page.correct(1, MISS, adjust="")
    return gm_page


def test_an_adjustment_made_again_after_an_undo_counts_once(adjusted):
    assert len(adjusted.undo().context["pending"]) == 1
    adjusted.correct(1, MISS, adjust="")
    adjusted.resolve({}, MISS)
    assert adjusted.left() == 14


@pytest.mark.parametrize("later", [[], [MISS]])
def test_correcting_the_log_takes_the_place_of_the_adjustment(adjusted, later):
    adjusted.submit("ruling", "change", fighter="f2", amount="6", reason="A rockfall")
    adjusted.resolve(*later)
    assert "takes the place of the adjustment" in adjusted.review(1, MISS).text
    adjusted.submit("review", 1, reason="A slip")
    adjusted.resolve(MISS)
    assert adjusted.left() == 8


def test_undoing_the_adjusted_round_withdraws_the_adjustment(adjusted):
    adjusted.undo()
    assert "The adjustment for this round is withdrawn" in adjusted.undo().text
    assert not any(draft.rulings for draft in adjusted.encounter.drafts.all())


def test_the_review_says_what_an_adjustment_leaves_as_it_is(gm_page):
    gm_page.resolve(SURE_HIT)
    assert "That is not all" in gm_page.review(1, MISS).text  # the streak


def add(gm_page, character, *corrected):
    gm_page.submit("join", *corrected, **{"row1-who": character.public_id, "start": ""})


def test_a_character_added_in_a_correction_is_in_no_fight_until_it_is_agreed(gm_page):
    ash = CharacterFactory(forum=gm_page.encounter.forum)
    gm_page.resolve(HIT)
    add(gm_page, ash, 1)
    assert not ash.participations.exists()
    discard(gm_page, 1)
    add(gm_page, ash)
    assert ash.participations.get().fighter == "f4"


def test_a_character_corrected_out_can_join_again_or_be_deleted(gm_page):
    ash = CharacterFactory(forum=gm_page.encounter.forum)
    add(gm_page, ash)
    gm_page.press("roll_resolve")
    open_correction(gm_page, 1)
    gm_page.press("withdraw:join-0")
    assert ash.participations.exists()
    gm_page.press("roll")
    gm_page.correct(1, {})
    assert not ash.participations.exists()
    add(gm_page, ash)
    assert ash.participations.exists()
    gm_page.press("withdraw:join-0")
    ash.delete()
    assert gm_page.encounter.participants.count() == 2


def test_the_public_page_shows_what_was_undone_or_corrected(gm_page):
    gm_page.resolve(HIT, MISS)
    gm_page.undo()
    assert "Round 2 was taken back" in public(gm_page).text
    gm_page.correct(1, MISS)
    assert "The GM corrected round 1. Reason: A slip." in public(gm_page).text


def test_an_undo_and_the_same_round_again_leave_the_old_post_true(gm_page):
    gm_page.resolve(HIT)
    gm_page.copy()
    assert gm_page.undo().context["unannounced"]
    assert not gm_page.resolve({}).context["unannounced"]
    assert gm_page.encounter.log.get().posted


def test_a_round_with_new_words_is_offered_again_with_no_notice(gm_page):
    gm_page.resolve(HIT)
    gm_page.copy()
    page = gm_page.correct(1, {"words": "Better words"})
    assert not page.context["unannounced"]
    assert not gm_page.encounter.log.get().posted


def test_a_correction_that_would_redo_too_much_names_the_limit(gm_page, monkeypatch):
    monkeypatch.setattr("combat.services.correction_plan.MOST_REDONE", 4)
    gm_page.resolve(MISS, MISS, MISS)
    assert "at most 2 rounds back" in gm_page.review(1, SURE_HIT).text
    assert "What would change" in gm_page.review(2, SURE_HIT).text


def test_ending_by_agreement_rolls_a_free_roll_that_waits(gm_page):
    gm_page.submit("ruling", "roll", dice="1d6", reason="Luck")
    assert "The server will roll them" in gm_page.get("end").text
    gm_page.submit("end")
    assert (gm_page.encounter.finished, gm_page.encounter.roll_count) == (True, 1)


def imported(gm_page, content):
    url = reverse("combat:import", args=[gm_page.encounter.forum.public_id])
    page = Page(
        gm_page.client.post(url, {"file": SimpleUploadedFile("f.json", content)}, follow=True)
    )
    return GmPage(gm_page.client, page.context["encounter"])


def test_an_imported_fight_is_as_it_was_and_can_be_deleted_until_it_goes_on(open_gm_page):
    gm_page = open_gm_page("duel", ONIWA | {"hidden": True}, RYUGA | {"hidden": True})
    gm_page.press("roll_resolve", {"words": "Steel rings."})
    gm_page.submit("details", title="At the ford", revealed=["f1"])
    content = gm_page.client.get(gm_page.url("download")).content

    def facts(fight):
        rounds = fight.log.values_list("words", "created_at", "fingerprint")
        return fight.title, fight.hidden, [*rounds], [*fight.rolls.values_list("created_at")]

    first, second = imported(gm_page, content), imported(gm_page, content)
    assert facts(first.encounter) == facts(gm_page.encounter)
    second.press("roll_resolve")
    for copy in (first, second):
        copy.client.post(copy.url("delete"))
    assert {each.pk for each in gm_page.encounter.forum.encounters.all()} == {gm_page.pk, second.pk}


def test_a_visitors_file_has_no_words_and_is_bare_unless_they_ask(gm_page):
    gm_page.resolve(HIT | {"words": "For members only"})
    bare, told = (Client().get(gm_page.url("download") + query).text for query in ("", "?about"))
    assert "about" not in json.loads(bare)
    assert json.loads(told)["about"]["title"] == gm_page.encounter.title
    assert "For members only" not in told


def test_a_whole_post_can_be_pasted_into_the_fingerprint_check(gm_page):
    post = gm_page.resolve(HIT | {"words": "Долгий рассказ. " * 500}).posts["result"]
    assert "It matches round 1" in Client().post(gm_page.url("check"), {"fingerprint": post}).text


def test_a_running_fight_says_which_house_rules_it_keeps(open_gm_page):
    gm_page = open_gm_page("shinobi")
    forum = gm_page.encounter.forum
    assert "house rules" not in gm_page.page.text
    forum.house_rules = {"all_out": 30}
    forum.save()
    for page in (gm_page.reload(), public(gm_page)):
        assert "keeps the house rules that it began with" in page.text
        assert " — 20</li>" in page.text


def test_an_old_tab_does_not_discard_what_another_gm_has_typed(gm_page):
    gm_page.resolve(HIT)
    open_correction(gm_page, 1)
    gm_page.type({"words": "Mine"})
    tab, stamp = Tab(gm_page), gm_page.get("gm_page").fields["stamp"]
    gm_page.type({"words": "Theirs"})
    assert "Look it over" in tab.send(tab.step({}, "discard")).context["reply"].refusal
    gm_page.client.post(gm_page.url("discard", 1), {"stamp": stamp})
    assert gm_page.encounter.drafts.get(number=1).values["words"] == "Theirs"
    assert tab.post(tab.step({}, "discard"))["HX-Redirect"] == gm_page.url("gm_page")
    assert not gm_page.encounter.drafts.filter(number=1)


def test_an_undo_shows_the_words_of_the_correction_that_it_drops(gm_page):
    gm_page.resolve(HIT)
    open_correction(gm_page, 1)
    gm_page.type({"words": "Half a thought"})
    gm_page.path = gm_page.url("gm_page")
    assert "Its words were: Half a thought" in gm_page.undo().text


def test_a_roll_replaced_for_an_adjustment_is_in_public_view_with_its_reason(rolled_hit):
    rolled_hit.submit("replace_roll", 1, face="1", reason="Rolled on the forum")
    rolled_hit.submit("replace_roll", 2, face="6", reason="Rolled on the forum")
    rolled_hit.correct(1, {}, adjust="")
    assert "Replaces roll no. 2: Rolled on the forum" in public(rolled_hit, "rolls").text


def test_new_words_for_one_round_put_no_mark_on_the_next(gm_page):
    gm_page.resolve(MISS, MISS)
    gm_page.correct(1, {"words": "Better words"})
    assert [bool(entry.changes) for entry in public(gm_page).context["log"]] == [False, True]


def test_a_file_of_another_system_is_refused_in_words(open_gm_page):
    duel, wolves = open_gm_page(), open_gm_page("wolves")
    file = SimpleUploadedFile("f.json", duel.client.get(duel.url("download")).getvalue())
    url = reverse("combat:import", args=[wolves.encounter.forum.public_id])
    [error] = wolves.client.post(url, {"file": file}).context["form"].errors["file"]
    assert f"“{duel.encounter.forum.rulebook.name}” fight" in error
