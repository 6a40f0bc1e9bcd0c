import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combat.models import Encounter
from forumfight.demo import install_demo
from forums.models import Forum
from tests.combat.gm_page import HIT, MISS, SURE_HIT, Desk, text_of
from tests.factories.combat import make_fight_of_characters


@pytest.fixture
def visitor(desk, client):
    return Desk(client, desk.encounter)


def test_a_visitor_sees_the_state_the_sums_and_the_links_but_no_draft_or_notes(desk, visitor):
    desk.submit("details", notes="The butler did it")
    desk.resolve(HIT)
    desk.type({"words": "Not yet posted"})
    text = visitor.get("fight").text
    for shown in ("health 10/14", "Онива: 5 + 1", desk.url("round", 1), desk.url("download")):
        assert shown in text
    for private in ("The butler did it", "Not yet posted", desk.url("desk")):
        assert private not in text
    listed = visitor.client.get(reverse("combat:list", args=[desk.encounter.forum.public_id]))
    assert desk.url("fight") in text_of(listed)


def test_a_poll_costs_one_query_until_something_happens(desk, visitor, django_assert_num_queries):
    poll = desk.url("poll", visitor.get("fight").context["fight"].revision)
    with django_assert_num_queries(1):
        assert visitor.client.get(poll).status_code == 204
    desk.resolve(HIT)
    assert "Рюга takes 4 damage." in text_of(visitor.client.get(poll))


def test_a_fingerprint_from_an_old_post_tells_whether_its_round_still_stands(desk, visitor):
    def finding(post):
        line = next(line for line in post.splitlines() if "Fingerprint" in line)
        return visitor.get("check", fingerprint=line).context["finding"]["kind"]

    posts = [desk.page.posts["opening"]]
    desk.resolve(MISS, MISS, MISS)
    posts += [desk.copy() for _round in range(3)]
    desk.correct(2, SURE_HIT)
    assert list(map(finding, posts)) == ["opening", "current", "superseded", "superseded"]
    assert finding("Fingerprint 0000-0000-0000-0000") == "unknown"
    assert finding("Fingerprint") == "unreadable"


@pytest.mark.parametrize("number", [0, 2, 10**30])
def test_a_round_that_never_was_is_not_found(desk, number):
    for name in ("round", "round_post", "replace_roll", "notice", "correct"):
        assert desk.client.get(desk.url(name, number)).status_code == 404


def test_names_stay_text_in_every_page(open_desk):
    desk = open_desk("duel", {"name": '<i>"Ёж'}, {"name": "<i>Уж"}, {"name": "<i>Стриж"})
    desk.press("roll_resolve")
    for page in (("desk",), ("fight",), ("round", 1), ("rolls",), ("whole",), ("end",), ("join",)):
        assert b"<i>" not in desk.client.get(desk.url(*page)).content


def queries(client, url):
    with CaptureQueriesContext(connection) as made:
        assert client.get(url).status_code == 200
    return len(made)


def test_lists_take_as_many_queries_for_many_fights_as_for_one(forum, gm_client):
    def add_fight(*characters):
        desk = Desk(gm_client, make_fight_of_characters(forum, *characters))
        desk.submit("end")
        return [each.character for each in desk.encounter.participants.all()]

    pair = add_fight()
    names = ("list", "standings", "new")
    urls = [reverse(f"combat:{name}", args=[forum.public_id]) for name in names]
    urls.append(pair[0].get_absolute_url())
    gm_client.get(urls[-1])  # a character's sheet is cached from the first visit on
    few = [queries(gm_client, url) for url in urls]
    for characters in ((), (), pair, pair):
        add_fight(*characters)
    assert [queries(gm_client, url) for url in urls] == few


def test_a_fights_pages_take_as_many_queries_for_a_long_log_as_for_a_short_one(desk):
    urls = [desk.url(name) for name in ("desk", "fight", "rolls", "whole", "download")]
    desk.resolve(MISS, MISS)
    few = [queries(desk.client, url) for url in urls]
    desk.resolve(*[MISS] * 4)
    assert [queries(desk.client, url) for url in urls] == few


def test_the_demo_is_added_once_with_a_finished_and_a_running_fight_in_each_system(db, client):
    assert "with the password" in install_demo()
    assert "already here" in install_demo()
    fights = [forum.encounters.order_by("finished") for forum in Forum.objects.all()]
    assert [[each.finished for each in pair] for pair in fights] == [[False, True]] * 3
    for encounter in Encounter.objects.all():
        assert encounter.title in text_of(client.get(encounter.get_absolute_url()))
