"""A piece of a page that was drawn for one reader, or at one time, never reaches the wrong one."""

import pytest
from django.core.cache import cache
from django.urls import reverse

from combat.models import Encounter, Participant, Round
from combat.models.memory import forget_fights
from forums.models import Forum, User
from tests.combat.gm_page import HIT, MISS, dice, text_of


def test_each_reader_gets_the_log_and_the_frame_in_their_own_language(gm_page, client):
    gm_page.resolve(MISS)
    pages = {
        language: text_of(client.get(gm_page.url("fight"), headers={"Accept-Language": language}))
        for language in ("en", "ru")
    }
    for english in ("typed by the GM", "Round 1", "Standings", "Dark theme", "Not saved"):
        assert english in pages["en"]
        assert english not in pages["ru"]


def test_a_visitor_after_the_gm_gets_no_tab_of_the_gms(gm_page, client):
    assert "Applications" in gm_page.get("fight").text
    assert "Applications" not in text_of(client.get(gm_page.url("fight")))


def test_a_renamed_forum_shows_its_new_name_at_once(gm_page):
    gm_page.reload()
    forum = gm_page.encounter.forum
    forum.name = "Renamed"
    forum.save()
    assert "<span>Renamed</span>" in gm_page.reload().text


def test_a_round_shows_its_link_as_soon_as_it_is_posted(gm_page):
    gm_page.resolve(MISS)
    assert "On the forum" not in gm_page.get("fight").text
    gm_page.encounter.log.update(posted=True, post_url="https://forum.example/p1")
    assert "https://forum.example/p1" in gm_page.get("fight").text


def test_a_corrected_round_is_told_anew(gm_page):
    before = gm_page.resolve(MISS).context["log"][0].outcome
    gm_page.correct(1, HIT)
    page = gm_page.get("fight")
    assert page.context["log"][0].outcome != before
    assert before not in page.text


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (Forum, {"post_style": {"layout": "table"}}),
        (Forum, {"language": "ru"}),
        (Forum, {"name": "Renamed"}),
        (Encounter, {"title": "Retitled"}),
        (Encounter, {"deadline": "2100-01-01T00:00Z"}),
        (Participant, {"entered_hidden": True}),
        (Round, {"words": "The wind rises."}),
    ],
)
def test_the_post_under_copy_follows_all_that_it_depends_on(gm_page, model, change):
    Forum.objects.update(language="en", post_style={"header": "{forum} {fight}"})
    before = gm_page.resolve(HIT).posts["result"]
    model.objects.update(**change)
    after = gm_page.reload().posts["result"]
    cache.clear()
    assert before != after == gm_page.reload().posts["result"]


def test_an_earlier_round_in_the_gms_log_shows_its_link_and_no_form(gm_page):
    gm_page.resolve(MISS, MISS)
    gm_page.encounter.log.filter(number=1).update(posted=True, post_url="https://forum.example/p1")
    text = gm_page.reload().text
    assert "https://forum.example/p1" in text
    assert text.count(gm_page.url("undo")) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda gm_page: gm_page.type(dice(f1_reaction=6)),
        lambda gm_page: gm_page.resolve(MISS),
        lambda gm_page: gm_page.submit("ruling", "roll", fighter="f1", dice="1d8", reason="Luck"),
        lambda gm_page: Forum.objects.update(language="ru"),
        lambda gm_page: Encounter.objects.update(deadline="2100-01-01T00:00Z"),
        lambda gm_page: Encounter.objects.update(players_act=True),
        lambda gm_page: Participant.objects.update(entered_hidden=True),
    ],
    ids=["a face", "a round", "a ruling", "language", "deadline", "links", "hiding"],
)
def test_the_call_for_dice_follows_all_that_it_depends_on(gm_page, change):
    Forum.objects.update(language="en")
    before = gm_page.reload().posts["request"]
    change(gm_page)
    after = gm_page.reload().posts["request"]
    cache.clear()
    assert before != after == gm_page.reload().posts["request"]


def test_the_header_is_each_readers_own(gm_page, gm, outsider_client, client):
    home, hosts = reverse("home"), f'href="{reverse("host")}"'
    mine = gm_page.client.get(home).text
    assert f"<strong>{gm.username}</strong>" in mine
    assert hosts not in mine
    for other in (outsider_client, client):
        assert f"<strong>{gm.username}</strong>" not in other.get(home).text
    User.objects.update(is_host=True)
    assert hosts in gm_page.client.get(home).text


def test_the_rounds_form_is_in_each_readers_language(gm_page):
    def form(language):
        page = gm_page.client.get(gm_page.path, headers={"Accept-Language": language})
        return text_of(page).partition('id="entries"')[2].partition('id="round-result"')[0]

    english, russian = form("en"), form("ru")
    cache.clear()
    forget_fights()
    assert english != russian == form("ru")
