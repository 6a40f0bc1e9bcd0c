"""Which post is under Copy, and what copying does."""

from django.urls import reverse

from tests.combat.gm_page import HIT, MISS, SURE_HIT, Tab, dice


def title(page):
    return page.context["offers"][0].title


def test_the_oldest_round_not_posted_is_offered_whatever_the_draft_holds(gm_page):
    gm_page.resolve(HIT, MISS)
    assert gm_page.type(SURE_HIT).posts["result"].startswith("[b]Round 1.")
    assert gm_page.copy().startswith("[b]Round 1.")
    assert gm_page.copy().startswith("[b]Round 2.")
    assert gm_page.page.posts["result"].startswith("[b]Round 2.")


def test_a_round_resolved_again_is_offered_though_the_next_has_a_draft(gm_page):
    gm_page.resolve(HIT)
    gm_page.type(dice(f1_reaction=3))
    gm_page.undo()
    assert title(gm_page.resolve({})) == "The post for round 1"


def test_a_preview_has_no_fingerprint_and_no_copy_button(gm_page):
    page = gm_page.type(HIT)
    assert ": -4.\n" in page.posts["preview"]
    assert "Verification code" not in page.posts["preview"]
    assert 'data-copy="#preview' not in page.text
    assert [offer.is_folded for offer in page.context["offers"]] == [False, True]
    assert title(page) == "How round 1 would read"


def test_copying_empties_my_fights_and_can_be_taken_back(gm_page):
    def unposted():
        return len(gm_page.client.get(reverse("combat:inbox")).context["unposted"])

    gm_page.resolve(HIT)
    gm_page.copy()
    assert unposted() == 0
    gm_page.press(f"unposted:{gm_page.encounter.log.get().name}")
    assert unposted() == 1


def test_the_last_post_of_a_finished_fight_is_marked_too(gm_page):
    gm_page.submit("end")
    tab = Tab(gm_page)
    assert (
        tab.send(tab.step({}, f"posted:{gm_page.encounter.log.get().name}")).context["reply"].done
    )
    assert gm_page.encounter.log.get().posted


def test_a_copy_of_a_round_that_has_changed_since_marks_nothing(gm_page):
    gm_page.resolve(HIT)
    tab, name = Tab(gm_page), gm_page.encounter.log.get().name
    gm_page.undo()
    gm_page.resolve({"words": "Other words"})
    assert "out of date" in tab.send(tab.step({}, f"posted:{name}")).context["reply"].refusal
    assert "out of date" in gm_page.submit("round_post", 1, name=name).text
    assert not gm_page.encounter.log.get().posted


def test_copying_again_keeps_the_link_to_the_post(gm_page):
    gm_page.resolve(HIT)
    gm_page.submit("round_post", 1, post_url="https://forum.example/p1")
    gm_page.press(f"posted:{gm_page.encounter.log.get().name}")
    gm_page.client.post(gm_page.url("round_post", 1), headers={"HX-Request": "true"})
    assert gm_page.encounter.log.get().post_url == "https://forum.example/p1"


def test_a_backlog_is_cleared_in_one_tap(gm_page):
    newest = gm_page.resolve(MISS, MISS, MISS).context["offers"][0].newest
    assert title(gm_page.press(f"posted_before:{newest.name}")) == "The post for round 3"


def test_the_whole_fights_post_marks_only_the_rounds_in_it(gm_page):
    gm_page.resolve(MISS)
    fields = gm_page.get("whole").fields
    gm_page.resolve(MISS)
    gm_page.client.post(gm_page.url("whole"), fields)
    assert [stored.posted for stored in gm_page.encounter.log] == [True, False]
