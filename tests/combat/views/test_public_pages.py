import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combat.models import Encounter
from forumfight.demo import install_demo
from forums.models import Forum
from tests.combat.gm_page import HIT, MISS, SURE_HIT, GmPage, text_of
from tests.factories.combat import make_fight_of_characters


@pytest.fixture
def visitor(gm_page, client):
    return GmPage(client, gm_page.encounter)


def test_a_visitor_sees_the_state_the_sums_and_the_links_but_no_draft_or_notes(gm_page, visitor):
    gm_page.submit("details", notes="The butler did it")
    gm_page.resolve(HIT)
    gm_page.type({"words": "Not yet posted"})
    text = visitor.get("fight").text
    for shown in ("health 10/14", "Онива: 5 + 1", gm_page.url("round", 1), gm_page.url("download")):
        assert shown in text
    for private in ("The butler did it", "Not yet posted", gm_page.url("gm_page")):
        assert private not in text
    listed = visitor.client.get(reverse("combat:list", args=[gm_page.encounter.forum.public_id]))
    assert gm_page.url("fight") in text_of(listed)


def test_a_poll_costs_one_query_until_something_happens(
    gm_page, visitor, django_assert_num_queries
):
    poll = gm_page.url("poll", visitor.get("fight").context["fight"].revision)
    with django_assert_num_queries(1):
        assert visitor.client.get(poll).status_code == 204
    gm_page.resolve(HIT)
    assert "Рюга takes 4 damage." in text_of(visitor.client.get(poll))


def test_a_fingerprint_from_an_old_post_tells_whether_its_round_still_stands(gm_page, visitor):
    def finding(post):
        line = next(line for line in post.splitlines() if "Verification code" in line)
        return visitor.get("check", fingerprint=line).context["finding"]["kind"]

    posts = [gm_page.page.posts["opening"]]
    gm_page.resolve(MISS, MISS, MISS)
    posts += [gm_page.copy() for _round in range(3)]
    gm_page.correct(2, SURE_HIT)
    assert list(map(finding, posts)) == ["opening", "current", "superseded", "superseded"]
    assert finding("Verification code 0000-0000-0000-0000") == "unknown"
    assert finding("Verification code") == "unreadable"


@pytest.mark.parametrize("number", [0, 2, 10**30])
def test_a_round_that_never_was_is_not_found(gm_page, number):
    for name in ("round", "round_post", "replace_roll", "notice", "correct"):
        assert gm_page.client.get(gm_page.url(name, number)).status_code == 404


def test_names_stay_text_in_every_page(open_gm_page):
    gm_page = open_gm_page("duel", {"name": '<i>"Ёж'}, {"name": "<i>Уж"}, {"name": "<i>Стриж"})
    gm_page.press("roll_resolve")
    for page in (
        ("gm_page",),
        ("fight",),
        ("round", 1),
        ("rolls",),
        ("whole",),
        ("end",),
        ("join",),
    ):
        assert b"<i>" not in gm_page.client.get(gm_page.url(*page)).content


def queries(client, url):
    with CaptureQueriesContext(connection) as made:
        assert client.get(url).status_code == 200
    return len(made)


def test_lists_take_as_many_queries_for_many_fights_as_for_one(forum, gm_client):
    def add_fight(*characters):
        gm_page = GmPage(gm_client, make_fight_of_characters(forum, *characters))
        gm_page.submit("end")
        return [each.character for each in gm_page.encounter.participants.all()]

    pair = add_fight()
    names = ("list", "standings", "new")
    urls = [reverse(f"combat:{name}", args=[forum.public_id]) for name in names]
    urls.append(pair[0].get_absolute_url())
    gm_client.get(urls[-1])  # a character's sheet is cached from the first visit on
    few = [queries(gm_client, url) for url in urls]
    for characters in ((), (), pair, pair):
        add_fight(*characters)
    assert [queries(gm_client, url) for url in urls] == few


def test_a_fights_pages_take_as_many_queries_for_a_long_log_as_for_a_short_one(gm_page):
    urls = [gm_page.url(name) for name in ("gm_page", "fight", "rolls", "whole", "download")]
    gm_page.resolve(MISS, MISS)
    few = [queries(gm_page.client, url) for url in urls]
    gm_page.resolve(*[MISS] * 4)
    assert [queries(gm_page.client, url) for url in urls] == few


def test_the_demo_is_added_once_with_finished_and_running_fights_in_each_system(db, client):
    assert "with the password" in install_demo()
    assert "already here" in install_demo()
    forums = Forum.objects.all()
    fights = [forum.encounters.filter(tournament=None).order_by("finished") for forum in forums]
    assert [[each.finished for each in own] for own in fights] == [[False] * 3 + [True]] * 3
    finals = [forum.tournaments.get().fights.get(finished=False) for forum in forums]
    assert all(each.title.endswith("(Зимний турнир, финал)") for each in finals)
    for encounter in Encounter.objects.all():
        assert encounter.title in text_of(client.get(encounter.get_absolute_url()))
