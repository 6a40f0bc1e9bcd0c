import pytest

from tests.combat.gm_page import MISS, SURE_HIT, dice

LINK = "https://forum.test/p2"


@pytest.fixture
def gm_page(gm_page):
    """Рюга has 14, 10 and 10 health after three rounds."""
    gm_page.resolve(MISS, SURE_HIT, MISS)
    return gm_page


def healths(gm_page):
    return [stored.after.by_id["f2"].health for stored in gm_page.encounter.log]


def test_the_gm_sees_what_would_change_and_nothing_does_until_they_agree(gm_page):
    differences = gm_page.review(1, SURE_HIT).context["comparison"].differences
    assert [each.number for each in differences] == [1, 2, 3]
    assert any("health 6/14" in line for line in differences[-1].after)
    assert healths(gm_page) == [14, 10, 10]
    gm_page.client.post(gm_page.url("discard", 1))
    assert MISS.items() <= gm_page.get("correct", 1).fields.items()


def test_later_rounds_are_recomputed_with_their_dice_and_the_present_draft_stays(gm_page):
    records = [stored.record for stored in gm_page.encounter.log]
    gm_page.type(dice(f1_reaction=3))
    page = gm_page.correct(1, SURE_HIT)
    assert healths(gm_page) == [10, 6, 6]
    assert [stored.record for stored in gm_page.encounter.log][1:] == records[1:]
    assert page.fields["die-f1-reaction-0"] == "3"


def test_the_recount_stops_and_asks_at_a_round_that_lacks_a_die(gm_page):
    # After a defence Рюга carries enough to tie this reaction, so one strike becomes two.
    gm_page.resolve(SURE_HIT | dice(f2_reaction=3), MISS)
    review = gm_page.review(3, {"f2-do": "defend"})
    assert "The recount stops at round 4." in review.text
    assert "It lacks a die. Рюга: agility, d6." in review.text
    page = gm_page.submit("review", 3, reason="He defended")
    assert gm_page.encounter.round_count == 3
    assert page.fields["die-f2-reaction-0"] == "3"
    page = gm_page.press("roll_resolve")
    assert MISS.items() <= page.fields.items()


def test_rounds_after_a_new_ending_are_set_aside_not_dropped(gm_page):
    gm_page.submit("ruling", 2, "change", fighter="f2", amount="10", reason="A cliff")
    assert "The fight is already over." in gm_page.review(2, {}).text
    gm_page.submit("review", 2, reason="Forgot the cliff")
    assert (gm_page.encounter.finished, gm_page.encounter.round_count) == (True, 2)
    assert MISS.items() <= gm_page.encounter.drafts.get(number=3).values.items()


def test_a_ruling_that_a_correction_made_senseless_is_shown_and_can_be_withdrawn(gm_page):
    gm_page.submit("ruling", "effect", fighter="f1", kind="sure_hit:", rounds="5", reason="Luck")
    gm_page.resolve(SURE_HIT)
    gm_page.submit("ruling", "lift", reason="It ran out")
    gm_page.resolve(MISS)
    gm_page.path = gm_page.url("correct", 4)
    gm_page.reload()
    gm_page.press("withdraw:ruling-0")
    assert "is under no effect “Luck”" in gm_page.correct(4, {}).text
    gm_page.press("withdraw:ruling-0")
    gm_page.resolve({})
    assert healths(gm_page) == [14, 10, 10, 6, 6]


def test_adjusting_leaves_the_log_as_posted_and_makes_up_the_difference_now(gm_page):
    fingerprint = gm_page.encounter.fingerprint
    gm_page.correct(1, SURE_HIT, adjust="")
    assert gm_page.encounter.fingerprint == fingerprint
    assert "Рюга: health -4. Reason: A slip." in gm_page.resolve(MISS).text
    assert healths(gm_page) == [14, 10, 10, 6]


def test_earlier_versions_stay_readable_with_the_reason(gm_page):
    gm_page.correct(1, SURE_HIT)
    page = gm_page.get("round", 1)
    [(old, why)] = page.context["earlier"]
    assert "Онива hits." in page.context["entry"].outcome
    assert "Онива misses." in old.outcome
    assert why == "The GM corrected round 1. Reason: A slip."


def test_only_posts_that_became_wrong_are_listed_and_the_notice_links_them(gm_page):
    gm_page.submit("round_post", 1)
    gm_page.submit("round_post", 2, post_url=LINK)
    assert "posts that are out of date" in gm_page.correct(2, MISS).text
    correction = gm_page.encounter.corrections.get().pk
    notice = gm_page.get("notice", correction)
    assert list(notice.context["outdated"]) == [{"number": 2, "post_url": LINK}]
    for part in ("Correction to round 2.", "A slip", f"[url={LINK}]2[/url]", "health 14/14"):
        assert part in notice.posts["notice"]
    assert "out of date" not in gm_page.submit("notice", correction).text


def test_a_post_that_still_tells_the_truth_stays_marked(gm_page):
    gm_page.submit("round_post", 2, post_url=LINK)
    assert "out of date" not in gm_page.correct(1, dice(f1_reaction=5)).text
    assert gm_page.encounter.log.get(number=2).post_url == LINK


def test_undoing_a_posted_round_also_calls_for_a_notice(gm_page):
    gm_page.submit("round_post", 3)
    gm_page.reload()
    assert "Round 3 has changed" in gm_page.undo().text


def test_a_correction_edited_after_its_review_is_not_applied(gm_page):
    reviewed = gm_page.review(1, SURE_HIT).fields
    gm_page.other_tab().review(1, dice(f1_reaction=5))
    gm_page.client.post(gm_page.url("review", 1), reviewed | {"reason": "A slip"})
    assert healths(gm_page) == [14, 10, 10]


def test_correcting_the_round_of_an_agreement_keeps_the_agreement(gm_page):
    gm_page.submit("end", winner="2", reason="A truce")
    gm_page.correct(4, {"words": "They bow."})
    assert (gm_page.encounter.current.winner, gm_page.encounter.log.last().words) == (
        "2",
        "They bow.",
    )


def test_a_roll_replaced_in_an_old_round_takes_effect_through_a_correction(gm_page, server_faces):
    server_faces += [6, 1, 1, 6]
    gm_page.press("roll_resolve")
    gm_page.submit("replace_roll", 4, face="1", reason="The wrong die")
    assert gm_page.left() == 10
    gm_page.correct(4, {})
    assert gm_page.left() == 6


def test_a_face_typed_after_a_change_of_weapon_survives_reopening(open_gm_page):
    gm_page = open_gm_page("shinobi")
    gm_page.press("roll:die-f1-damage-0", {"f2-do": "nothing"})
    gm_page.type({"f1-weapon": "custom"})
    gm_page.type({"f1-damage": "1d8"})
    gm_page.resolve(dice(f1_attack=90, f1_damage=7))
    assert gm_page.get("correct", 1).fields["die-f1-damage-0"] == "7"


def test_the_recount_asks_what_a_fighter_who_is_no_longer_down_does(open_gm_page):
    frail = {"name": "Frail", "side": "2", "traits": [{"health": -9}]}
    gm_page = open_gm_page("duel", {"name": "Ash"}, frail, {"name": "Birch", "side": "2"})
    gm_page.resolve({"f3-do": "idle"} | SURE_HIT, {"f1-do": "idle"})
    assert "The recount stops at round 2." in gm_page.review(1, MISS).text
