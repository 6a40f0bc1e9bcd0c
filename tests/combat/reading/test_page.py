"""Declarations from a paste, on the encounter page."""

import pytest

from combat.models import Declaration
from tests.combat.drafting.test_paste import post_by, tag
from tests.combat.gm_page import HIT, GmPage, Tab
from tests.factories.combat import make_fight

STORY = "Он шагнул вперёд, и мокрая трава легла под ноги, а над рекой уже вставало солнце."


def posts(first, second, dice=True):
    rolled = [tag(5, reason="Реакция") + tag(2, reason="Ловкость"), tag(2) + tag(2)]
    return "".join(
        post_by(name, f"{STORY}\n{words}\n{rolled[place] * dice}", place + 1)
        for place, (name, words) in enumerate([("Онива", first), ("Рюга", second)])
        if words is not None
    )


BOTH = posts("офф: атакую, +2 в силу", "офф: атакую, +1 в ловкость")


@pytest.fixture
def page(gm_client, forum):
    return GmPage(gm_client, make_fight(forum))


def pasted(page, text, **picks):
    tab = Tab(page)
    return tab, tab.send(tab.step({"paste": text, **picks}))


def rows(answer):
    return {row.name: (row.mark, row.declaration) for row in answer.context["proposed"]}


def actions(page, number=1):
    return page.encounter.log.get(number=number).record["actions"]


def test_one_tap_takes_both_posts_and_resolves_however_often_it_comes(page):
    tab, answer = pasted(page, BOTH)
    assert "<q>атакую, +2 в силу</q>" in answer.text
    assert rows(answer)["Онива"] == ("", "attack, strength +2")
    step = tab.step({}, answer.context["paste_ending"])
    assert step["action"] == "take_resolve"
    for _time in range(2):
        assert tab.send(step).fields["paste"] == ""
    assert (page.encounter.round_count, page.encounter.roll_count) == (1, 0)
    assert [each["boost"] for each in actions(page).values()] == [{"strength": 2}, {"agility": 1}]


def test_it_works_as_a_plain_form(page):
    page.type({"paste": BOTH})
    page.press("take_resolve")
    assert actions(page)["f1"]["boost"] == {"strength": 2}


def test_the_button_says_when_the_server_will_roll(page):
    tab, answer = pasted(page, posts("офф: атакую", "офф: оборона", dice=False))
    assert "Take, roll the rest and resolve" in answer.text
    assert not answer.context["paste_warnings"]
    assert tab.send(tab.step({}, "take_resolve")).context["reply"].refusal
    assert page.encounter.roll_count == 0
    tab.send(tab.step({}, "take_roll_resolve"))
    assert actions(page)["f2"] == {"do": "defend"}


def test_the_server_does_not_roll_for_a_player_who_has_not_posted(page):
    _tab, answer = pasted(page, posts("офф: атакую", None))
    assert answer.context["paste_ending"] == ""
    assert rows(answer)["Рюга"][0] == "No post. This stays:"


def test_a_declaration_replaces_last_rounds_points_and_silence_is_marked(page):
    page.resolve(HIT | {"f1-strength": "2", "f2-strength": "2"})
    _tab, answer = pasted(page, posts("офф: атакую, +1 в реакцию", ""))
    assert rows(answer) == {
        "Онива": ("", "attack, reaction +1"),
        "Рюга": ("No declaration in the post. This stays:", "attack, strength +2"),
    }


def test_a_doubt_must_be_answered_before_anything_is_taken(page):
    tab, answer = pasted(page, posts("офф: если он бьёт, защищаюсь", "", dice=False))
    assert answer.context["paste_ending"] == ""
    assert "Answer the questions" in tab.send(tab.step({}, "take_paste")).context["reply"].refusal
    tab.send(tab.step({"pick-said-f1-do": "do=defend", "paste": tab.screen["paste"]}))
    taken = tab.send(tab.step({}, "take_paste"))
    assert (taken.context["reply"].refusal, taken.fields["f1-do"]) == ("", "defend")


def test_a_paste_that_changed_after_it_was_shown_is_not_taken(page):
    tab, _answer = pasted(page, posts("офф: атакую", "офф: атакую", dice=False))
    changed = {"paste": posts("офф: оборона", "офф: атакую", dice=False)}
    assert "Look over" in tab.send(tab.step(changed, "take_roll_resolve")).context["reply"].refusal
    assert page.encounter.round_count == page.encounter.roll_count == 0


def test_an_old_tab_resolves_nothing(page):
    tab, _answer = pasted(page, BOTH)
    page.other_tab().type({"f2-no_dodge": "on"})
    assert "has changed" in tab.send(tab.step({}, "take_resolve")).context["reply"].refusal
    late = tab.step({}, "take_resolve")
    page.other_tab().resolve(HIT)
    assert "already been resolved" in tab.send(late).context["reply"].refusal
    assert page.encounter.round_count == 1


def test_last_rounds_post_is_asked_about(page):
    page.type({"paste": BOTH})
    page.press("take_resolve")
    _tab, answer = pasted(page, BOTH)
    assert answer.context["proposal"].declaring == []
    assert answer.context["proposal"].has_questions


def test_a_correction_takes_a_paste_and_waits_for_its_review(page):
    page.resolve(HIT)
    page.path = page.url("correct", 1)
    tab, answer = pasted(page, posts("офф: атакую, +2 в силу", None, dice=False))
    assert answer.context["paste_ending"] == ""
    assert tab.send(tab.step({}, "take_paste")).fields["f1-strength"] == "2"
    assert "boost" not in actions(page)["f1"]


def test_a_declaration_made_on_a_link_stands_and_a_post_counts_as_the_others(page):
    page.type({"f1-do": "defend"})
    fight = page.encounter
    type(fight).objects.update(players_act=True)
    Declaration.objects.create(draft=fight.drafts.get(), fighter="f1", by_player=True)
    tab, answer = pasted(page, posts("офф: атакую", "офф: атакую, +1 в силу", dice=False))
    assert rows(answer)["Онива"] == ("Declared already. This stands:", "defend")
    tab.send(tab.step({}, "take_roll_resolve"))
    assert [each["do"] for each in actions(page).values()] == ["defend", "attack"]
    assert [each[:2] for each in page.encounter.log.get().declared] == [["f1", True], ["f2", False]]


def test_a_strangers_declaration_is_asked_about_once(page):
    text = post_by("Red Crane", "офф: оборона")
    tab, answer = pasted(page, text)
    [doubt] = answer.context["proposal"].doubts
    tab.send(tab.step({"paste": text, f"pick-{doubt.key}": "f2"}))
    assert tab.send(tab.step({}, "take_paste")).fields["f2-do"] == "defend"
    assert rows(pasted(page, post_by("Red Crane", "офф: атакую"))[1])["Рюга"] == ("", "attack")


def test_a_forums_own_words_are_saved_and_read(page, gm_client, forum):
    address = f"/f/{forum.public_id}/posts/"
    style = {"dialect": forum.style.dialect, "layout": "compact"}
    assert "Line 2" in gm_client.post(address, style | {"synonyms": "a: b\nчерепаха"}).text
    gm_client.post(address, style | {"synonyms": "оборона: черепаха, панцирь\r\nсила — мощь"})
    _tab, answer = pasted(page, posts("офф: ухожу в черепаху, +2 к мощи", None))
    assert rows(answer)["Онива"] == ("", "defend, strength +2")


def test_a_players_words_stay_text(page):
    response = page.post("", {"paste": posts("офф: атакую <script>x</script>", None)})
    assert b"<script>x" not in response.content
