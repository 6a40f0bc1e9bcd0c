"""Nothing of a correction is public or lasting until it is agreed, and none counts twice."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from tests.combat.gm_page import HIT, MISS, SURE_HIT, Desk, Page, Tab, dice
from tests.factories.characters import CharacterFactory
from tests.factories.combat import ONIWA, RYUGA


def public(desk, name="fight", *args):
    return Desk(Client(), desk.encounter).get(name, *args)


def open_correction(desk, number):
    desk.path = desk.url("correct", number)
    return desk.reload()


def discard(desk, number):
    desk.client.post(desk.url("discard", number))
    desk.path = desk.url("desk")
    return desk.reload()


@pytest.fixture
def rolled_hit(desk, server_faces):
    """Онива's agility die is roll no. 3."""
    server_faces += [6, 1, 6, 1]
    desk.press("roll_resolve")
    return desk


@pytest.mark.parametrize("face", ["1", ""])
def test_a_discarded_replacement_leaves_the_round_as_it_was(rolled_hit, server_faces, face):
    desk, fingerprint = rolled_hit, rolled_hit.encounter.fingerprint
    server_faces += [1]
    desk.submit("replace_roll", 1, face=face, reason="A private doubt")
    assert "A private doubt" not in public(desk, "rolls").text
    discard(desk, 1)
    assert desk.encounter.roll_count == (4 if face else 5)
    assert "A private doubt" not in Client().get(desk.url("download")).text
    desk.undo()
    desk.resolve({})
    assert desk.encounter.fingerprint == fingerprint


@pytest.mark.parametrize("face", ["6", ""])
def test_an_agreed_replacement_is_in_the_round_and_in_public_view(rolled_hit, server_faces, face):
    desk = rolled_hit
    server_faces += [6]
    desk.submit("replace_roll", 4, face=face, reason="Rolled on the forum")
    desk.correct(1, {"f1-no_dodge": "on"})
    assert desk.encounter.log.get().record["dice"]["f2"]["agility"] == [6]
    assert desk.encounter.rolls.last().entry() in desk.encounter.log.get().record["rolls"]
    assert "Roll no. 4 was replaced. Reason: Rolled on the forum." in public(desk).text


def test_discarding_buys_no_new_roll(rolled_hit):
    for _try in range(2):
        rolled_hit.submit("replace_roll", 1, reason="Again")
        discard(rolled_hit, 1)
    assert rolled_hit.encounter.roll_count == 5


def test_a_die_rolled_in_a_discarded_correction_does_not_outrank_the_typed_one(desk, server_faces):
    server_faces += [1]
    desk.resolve(SURE_HIT)
    fingerprint = desk.encounter.fingerprint
    open_correction(desk, 1)
    desk.press("roll:die-f1-agility-0", dice(f1_agility=""))
    discard(desk, 1)
    desk.undo()
    desk.resolve({})
    assert (desk.encounter.roll_count, desk.encounter.fingerprint) == (1, fingerprint)


def test_an_unfinished_correction_is_pointed_out(desk):
    desk.resolve(HIT)
    open_correction(desk, 1)
    assert "This is your edited copy" in desk.type(dice(f1_agility=6)).text
    assert "round 1 was begun and not finished" in desk.get("desk").text
    assert "not finished" not in discard(desk, 1).text


@pytest.fixture
def adjusted(desk):
    """Round 1 was a hit, and has been adjusted to a miss."""
    desk.resolve(SURE_HIT, MISS)
    desk.correct(1, MISS, adjust="")
    return desk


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


def test_the_review_says_what_an_adjustment_leaves_as_it_is(desk):
    desk.resolve(SURE_HIT)
    assert "That is not all" in desk.review(1, MISS).text  # the streak


def add(desk, character, *corrected):
    desk.submit("join", *corrected, **{"row1-who": character.public_id, "start": ""})


def test_a_character_added_in_a_correction_is_in_no_fight_until_it_is_agreed(desk):
    ash = CharacterFactory(forum=desk.encounter.forum)
    desk.resolve(HIT)
    add(desk, ash, 1)
    assert not ash.participations.exists()
    discard(desk, 1)
    add(desk, ash)
    assert ash.participations.get().fighter == "f4"


def test_a_character_corrected_out_can_join_again_or_be_deleted(desk):
    ash = CharacterFactory(forum=desk.encounter.forum)
    add(desk, ash)
    desk.press("roll_resolve")
    open_correction(desk, 1)
    desk.press("withdraw:join-0")
    assert ash.participations.exists()
    desk.press("roll")
    desk.correct(1, {})
    assert not ash.participations.exists()
    add(desk, ash)
    assert ash.participations.exists()
    desk.press("withdraw:join-0")
    ash.delete()
    assert desk.encounter.participants.count() == 2


def test_the_public_page_shows_what_was_undone_or_corrected(desk):
    desk.resolve(HIT, MISS)
    desk.undo()
    assert "Round 2 was taken back" in public(desk).text
    desk.correct(1, MISS)
    assert "The GM corrected round 1. Reason: A slip." in public(desk).text


def test_an_undo_and_the_same_round_again_leave_the_old_post_true(desk):
    desk.resolve(HIT)
    desk.copy()
    assert desk.undo().context["unannounced"]
    assert not desk.resolve({}).context["unannounced"]
    assert desk.encounter.log.get().posted


def test_a_round_with_new_words_is_offered_again_with_no_notice(desk):
    desk.resolve(HIT)
    desk.copy()
    page = desk.correct(1, {"words": "Better words"})
    assert not page.context["unannounced"]
    assert not desk.encounter.log.get().posted


def test_a_correction_that_would_redo_too_much_names_the_limit(desk, monkeypatch):
    monkeypatch.setattr("combat.services.correction_plan.MOST_REDONE", 4)
    desk.resolve(MISS, MISS, MISS)
    assert "at most 2 rounds back" in desk.review(1, SURE_HIT).text
    assert "What would change" in desk.review(2, SURE_HIT).text


def test_ending_by_agreement_rolls_a_free_roll_that_waits(desk):
    desk.submit("ruling", "roll", dice="1d6", reason="Luck")
    assert "The server will roll them" in desk.get("end").text
    desk.submit("end")
    assert (desk.encounter.finished, desk.encounter.roll_count) == (True, 1)


def imported(desk, content):
    url = reverse("combat:import", args=[desk.encounter.forum.public_id])
    page = Page(desk.client.post(url, {"file": SimpleUploadedFile("f.json", content)}, follow=True))
    return Desk(desk.client, page.context["encounter"])


def test_an_imported_fight_is_as_it_was_and_can_be_deleted_until_it_goes_on(open_desk):
    desk = open_desk("duel", ONIWA | {"hidden": True}, RYUGA | {"hidden": True})
    desk.press("roll_resolve", {"words": "Steel rings."})
    desk.submit("details", title="At the ford", revealed=["f1"])
    content = desk.client.get(desk.url("download")).content

    def facts(fight):
        rounds = fight.log.values_list("words", "created_at", "fingerprint")
        return fight.title, fight.hidden, [*rounds], [*fight.rolls.values_list("created_at")]

    first, second = imported(desk, content), imported(desk, content)
    assert facts(first.encounter) == facts(desk.encounter)
    second.press("roll_resolve")
    for copy in (first, second):
        copy.client.post(copy.url("delete"))
    assert {each.pk for each in desk.encounter.forum.encounters.all()} == {desk.pk, second.pk}


def test_a_visitors_file_has_no_words_and_is_bare_unless_they_ask(desk):
    desk.resolve(HIT | {"words": "For members only"})
    bare, told = (Client().get(desk.url("download") + query).text for query in ("", "?about"))
    assert "about" not in json.loads(bare)
    assert json.loads(told)["about"]["title"] == desk.encounter.title
    assert "For members only" not in told


def test_a_whole_post_can_be_pasted_into_the_fingerprint_check(desk):
    post = desk.resolve(HIT | {"words": "Долгий рассказ. " * 500}).posts["result"]
    assert "It matches round 1" in Client().post(desk.url("check"), {"fingerprint": post}).text


def test_a_running_fight_says_which_house_rules_it_keeps(open_desk):
    desk = open_desk("shinobi")
    forum = desk.encounter.forum
    assert "house rules" not in desk.page.text
    forum.house_rules = {"all_out": 30}
    forum.save()
    for page in (desk.reload(), public(desk)):
        assert "keeps the house rules that it began with" in page.text


def test_an_old_tab_does_not_discard_what_another_gm_has_typed(desk):
    desk.resolve(HIT)
    open_correction(desk, 1)
    desk.type({"words": "Mine"})
    tab, stamp = Tab(desk), desk.get("desk").fields["stamp"]
    desk.type({"words": "Theirs"})
    assert "Look it over" in tab.send(tab.step({}, "discard")).context["reply"].refusal
    desk.client.post(desk.url("discard", 1), {"stamp": stamp})
    assert desk.encounter.drafts.get(number=1).values["words"] == "Theirs"
    assert tab.post(tab.step({}, "discard"))["HX-Redirect"] == desk.url("desk")
    assert not desk.encounter.drafts.filter(number=1)


def test_an_undo_shows_the_words_of_the_correction_that_it_drops(desk):
    desk.resolve(HIT)
    open_correction(desk, 1)
    desk.type({"words": "Half a thought"})
    desk.path = desk.url("desk")
    assert "Its words were: Half a thought" in desk.undo().text


def test_a_roll_replaced_for_an_adjustment_is_in_public_view_with_its_reason(rolled_hit):
    rolled_hit.submit("replace_roll", 1, face="1", reason="Rolled on the forum")
    rolled_hit.submit("replace_roll", 2, face="6", reason="Rolled on the forum")
    rolled_hit.correct(1, {}, adjust="")
    assert "Replaces roll no. 2: Rolled on the forum" in public(rolled_hit, "rolls").text


def test_new_words_for_one_round_put_no_mark_on_the_next(desk):
    desk.resolve(MISS, MISS)
    desk.correct(1, {"words": "Better words"})
    assert [bool(entry.changes) for entry in public(desk).context["log"]] == [False, True]


def test_a_file_of_another_system_is_refused_in_words(open_desk):
    duel, wolves = open_desk(), open_desk("wolves")
    file = SimpleUploadedFile("f.json", duel.client.get(duel.url("download")).getvalue())
    url = reverse("combat:import", args=[wolves.encounter.forum.public_id])
    [error] = wolves.client.post(url, {"file": file}).context["form"].errors["file"]
    assert f"“{duel.encounter.forum.rulebook.name}” fight" in error
