import pytest

from tests.combat.gm_page import MISS, SURE_HIT, dice

LINK = "https://forum.test/p2"


@pytest.fixture
def desk(desk):
    """Рюга has 14, 10 and 10 health after three rounds."""
    desk.resolve(MISS, SURE_HIT, MISS)
    return desk


def healths(desk):
    return [stored.after.by_id["f2"].health for stored in desk.encounter.log]


def test_the_gm_sees_what_would_change_and_nothing_does_until_they_agree(desk):
    differences = desk.review(1, SURE_HIT).context["comparison"].differences
    assert [each.number for each in differences] == [1, 2, 3]
    assert any("health 6/14" in line for line in differences[-1].after)
    assert healths(desk) == [14, 10, 10]
    desk.client.post(desk.url("discard", 1))
    assert MISS.items() <= desk.get("correct", 1).fields.items()


def test_later_rounds_are_recomputed_with_their_dice_and_the_present_draft_stays(desk):
    records = [stored.record for stored in desk.encounter.log]
    desk.type(dice(f1_reaction=3))
    page = desk.correct(1, SURE_HIT)
    assert healths(desk) == [10, 6, 6]
    assert [stored.record for stored in desk.encounter.log][1:] == records[1:]
    assert page.fields["die-f1-reaction-0"] == "3"


def test_the_recount_stops_and_asks_at_a_round_that_lacks_a_die(desk):
    # After a defence Рюга carries enough to tie this reaction, so one strike becomes two.
    desk.resolve(SURE_HIT | dice(f2_reaction=3), MISS)
    review = desk.review(3, {"f2-do": "defend"})
    assert "The recount stops at round 4." in review.text
    assert "It lacks a die. Рюга: agility, d6." in review.text
    page = desk.submit("review", 3, reason="He defended")
    assert desk.encounter.round_count == 3
    assert page.fields["die-f2-reaction-0"] == "3"
    page = desk.press("roll_resolve")
    assert MISS.items() <= page.fields.items()


def test_rounds_after_a_new_ending_are_set_aside_not_dropped(desk):
    desk.submit("ruling", 2, "change", fighter="f2", amount="10", reason="A cliff")
    assert "The fight is already over." in desk.review(2, {}).text
    desk.submit("review", 2, reason="Forgot the cliff")
    assert (desk.encounter.finished, desk.encounter.round_count) == (True, 2)
    assert MISS.items() <= desk.encounter.drafts.get(number=3).values.items()


def test_a_ruling_that_a_correction_made_senseless_is_shown_and_can_be_withdrawn(desk):
    desk.submit("ruling", "effect", fighter="f1", kind="sure_hit:", rounds="5", reason="Luck")
    desk.resolve(SURE_HIT)
    desk.submit("ruling", "lift", reason="It ran out")
    desk.resolve(MISS)
    desk.path = desk.url("correct", 4)
    desk.reload()
    desk.press("withdraw:ruling-0")
    assert "is under no effect “Luck”" in desk.correct(4, {}).text
    desk.press("withdraw:ruling-0")
    desk.resolve({})
    assert healths(desk) == [14, 10, 10, 6, 6]


def test_adjusting_leaves_the_log_as_posted_and_makes_up_the_difference_now(desk):
    fingerprint = desk.encounter.fingerprint
    desk.correct(1, SURE_HIT, adjust="")
    assert desk.encounter.fingerprint == fingerprint
    assert "Рюга: health -4. Reason: A slip." in desk.resolve(MISS).text
    assert healths(desk) == [14, 10, 10, 6]


def test_earlier_versions_stay_readable_with_the_reason(desk):
    desk.correct(1, SURE_HIT)
    page = desk.get("round", 1)
    [(old, why)] = page.context["earlier"]
    assert "Онива hits." in page.context["entry"].outcome
    assert "Онива misses." in old.outcome
    assert why == "The GM corrected round 1. Reason: A slip."


def test_only_posts_that_became_wrong_are_listed_and_the_notice_links_them(desk):
    desk.submit("round_post", 1)
    desk.submit("round_post", 2, post_url=LINK)
    assert "posts that are out of date" in desk.correct(2, MISS).text
    correction = desk.encounter.corrections.get().pk
    notice = desk.get("notice", correction)
    assert list(notice.context["outdated"]) == [{"number": 2, "post_url": LINK}]
    for part in ("Correction to round 2.", "A slip", f"[url={LINK}]2[/url]", "health 14/14"):
        assert part in notice.posts["notice"]
    assert "out of date" not in desk.submit("notice", correction).text


def test_a_post_that_still_tells_the_truth_stays_marked(desk):
    desk.submit("round_post", 2, post_url=LINK)
    assert "out of date" not in desk.correct(1, dice(f1_reaction=5)).text
    assert desk.encounter.log.get(number=2).post_url == LINK


def test_undoing_a_posted_round_also_calls_for_a_notice(desk):
    desk.submit("round_post", 3)
    desk.reload()
    assert "Round 3 has changed" in desk.undo().text


def test_a_correction_edited_after_its_review_is_not_applied(desk):
    reviewed = desk.review(1, SURE_HIT).fields
    desk.other_tab().review(1, dice(f1_reaction=5))
    desk.client.post(desk.url("review", 1), reviewed | {"reason": "A slip"})
    assert healths(desk) == [14, 10, 10]


def test_correcting_the_round_of_an_agreement_keeps_the_agreement(desk):
    desk.submit("end", winner="2", reason="A truce")
    desk.correct(4, {"words": "They bow."})
    assert (desk.encounter.current.winner, desk.encounter.log.last().words) == ("2", "They bow.")


def test_a_roll_replaced_in_an_old_round_takes_effect_through_a_correction(desk, server_faces):
    server_faces += [6, 1, 1, 6]
    desk.press("roll_resolve")
    desk.submit("replace_roll", 4, face="1", reason="The wrong die")
    assert desk.left() == 10
    desk.correct(4, {})
    assert desk.left() == 6


def test_a_face_typed_after_a_change_of_weapon_survives_reopening(open_desk):
    desk = open_desk("shinobi")
    desk.press("roll:die-f1-damage-0", {"f2-do": "nothing"})
    desk.type({"f1-weapon": "custom"})
    desk.type({"f1-damage": "1d8"})
    desk.resolve(dice(f1_attack=90, f1_damage=7))
    assert desk.get("correct", 1).fields["die-f1-damage-0"] == "7"


def test_the_recount_asks_what_a_fighter_who_is_no_longer_down_does(open_desk):
    frail = {"name": "Frail", "side": "2", "traits": [{"health": -9}]}
    desk = open_desk("duel", {"name": "Ash"}, frail, {"name": "Birch", "side": "2"})
    desk.resolve({"f3-do": "idle"} | SURE_HIT, {"f1-do": "idle"})
    assert "The recount stops at round 2." in desk.review(1, MISS).text
