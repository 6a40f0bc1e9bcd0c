"""Which post is under Copy, and what copying does."""

from django.urls import reverse

from tests.combat.gm_page import HIT, MISS, SURE_HIT, Tab, dice


def title(page):
    return page.context["offers"][0].title


def test_the_oldest_round_not_posted_is_offered_whatever_the_draft_holds(desk):
    desk.resolve(HIT, MISS)
    assert desk.type(SURE_HIT).posts["result"].startswith("[b]Round 1.")
    assert desk.copy().startswith("[b]Round 1.")
    assert desk.copy().startswith("[b]Round 2.")
    assert desk.page.posts["result"].startswith("[b]Round 2.")


def test_a_round_resolved_again_is_offered_though_the_next_has_a_draft(desk):
    desk.resolve(HIT)
    desk.type(dice(f1_reaction=3))
    desk.undo()
    assert title(desk.resolve({})) == "The post for round 1"


def test_a_preview_has_no_fingerprint_and_no_copy_button(desk):
    page = desk.type(HIT)
    assert "Рюга takes 4 damage" in page.posts["preview"]
    assert "Fingerprint" not in page.posts["preview"]
    assert 'data-copy="#preview' not in page.text
    assert [offer.is_folded for offer in page.context["offers"]] == [False, True]
    assert title(page) == "How round 1 would read"


def test_copying_empties_my_fights_and_can_be_taken_back(desk):
    def unposted():
        return len(desk.client.get(reverse("combat:inbox")).context["unposted"])

    desk.resolve(HIT)
    desk.copy()
    assert unposted() == 0
    desk.press(f"unposted:{desk.encounter.log.get().name}")
    assert unposted() == 1


def test_the_last_post_of_a_finished_fight_is_marked_too(desk):
    desk.submit("end")
    tab = Tab(desk)
    assert tab.send(tab.step({}, f"posted:{desk.encounter.log.get().name}")).context["reply"].done
    assert desk.encounter.log.get().posted


def test_a_copy_of_a_round_that_has_changed_since_marks_nothing(desk):
    desk.resolve(HIT)
    tab, name = Tab(desk), desk.encounter.log.get().name
    desk.undo()
    desk.resolve({"words": "Other words"})
    assert "out of date" in tab.send(tab.step({}, f"posted:{name}")).context["reply"].refusal
    assert "out of date" in desk.submit("round_post", 1, name=name).text
    assert not desk.encounter.log.get().posted


def test_copying_again_keeps_the_link_to_the_post(desk):
    desk.resolve(HIT)
    desk.submit("round_post", 1, post_url="https://forum.example/p1")
    desk.press(f"posted:{desk.encounter.log.get().name}")
    desk.client.post(desk.url("round_post", 1), headers={"HX-Request": "true"})
    assert desk.encounter.log.get().post_url == "https://forum.example/p1"


def test_a_backlog_is_cleared_in_one_tap(desk):
    newest = desk.resolve(MISS, MISS, MISS).context["offers"][0].newest
    assert title(desk.press(f"posted_before:{newest.name}")) == "The post for round 3"


def test_the_whole_fights_post_marks_only_the_rounds_in_it(desk):
    desk.resolve(MISS)
    fields = desk.get("whole").fields
    desk.resolve(MISS)
    desk.client.post(desk.url("whole"), fields)
    assert [stored.posted for stored in desk.encounter.log] == [True, False]
