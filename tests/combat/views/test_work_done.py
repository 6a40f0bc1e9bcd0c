"""How much work the encounter page's requests take, counted and not timed."""

import re
from contextlib import contextmanager
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from combat.narration.builder import PostBuilder
from combat.rules.referee import BaseReferee
from tests.combat.gm_page import MISS, Tab, dice


@contextmanager
def counted():
    work = {}
    with (
        CaptureQueriesContext(connection) as made,
        mock.patch.object(
            BaseReferee, "resolve", autospec=True, side_effect=BaseReferee.resolve
        ) as resolve,
        mock.patch.object(
            PostBuilder, "round", autospec=True, side_effect=PostBuilder.round
        ) as post,
        mock.patch.object(
            PostBuilder, "request", autospec=True, side_effect=PostBuilder.request
        ) as request,
    ):
        yield work
    queries = [each for each in made if "SAVEPOINT" not in each["sql"]]
    posts = post.call_count + request.call_count
    work.update(queries=len(queries), resolves=resolve.call_count, posts=posts)


@pytest.fixture
def tab(gm_page):
    gm_page.resolve(MISS, MISS)
    opened = Tab(gm_page)
    opened.send(opened.step(dice(f1_reaction=6)))
    return opened


def test_an_edit_works_out_its_own_round_and_no_earlier_post(tab):
    """The one post that is written is the new call for dice."""
    with counted() as work:
        tab.send(tab.step(dice(f2_reaction=1)))
    assert work == {"queries": 10, "resolves": 1, "posts": 1}


def test_rolling_and_resolving(tab):
    """`resolve` rolls the dice and draws the next round. The last edit has checked the screen."""
    tab.send(tab.step(dice(f2_reaction=1, f1_agility=1)))
    with counted() as work:
        assert tab.send(tab.step({}, "roll_resolve")).context["resolved"]
    # Round 1's post is still the one on offer, and the call for dice is put off.
    assert work == {"queries": 20, "resolves": 2, "posts": 0}


def test_the_page(gm_page, tab):
    with counted() as work:
        gm_page.reload()
    assert work == {"queries": 9, "resolves": 0, "posts": 0}


def test_a_typed_face_reads_no_setup_and_asks_no_question(tab):
    with (
        mock.patch.object(BaseReferee, "from_json", side_effect=AssertionError),
        mock.patch("combat.drafting.preview.Questionnaire", side_effect=AssertionError),
    ):
        answer = tab.send(tab.step(dice(f2_reaction=1)))
    assert answer.fields["die-f2-reaction-0"] == "1"


def test_an_answer_leaves_out_what_the_page_keeps(gm_page, tab):
    page, answer = gm_page.reload().text, tab.send(tab.step(dice(f2_reaction=1))).text
    for kept in ("csrfmiddlewaretoken", "data-offline"):
        assert kept in page
        assert kept not in answer


def test_an_answer_leaves_out_the_rounds_that_the_page_has_in_its_log(gm_page, tab):
    keys = re.findall(r'id="(told-[^"]+)"', gm_page.reload().text)
    answer = tab.send(tab.step(dice(f2_reaction=1), "roll_resolve") | {"told": " ".join(keys)}).text
    assert re.findall(r'<div id="([^"]+)" data-kept data-told></div>', answer) == keys
    assert answer.count("entry-outcome") == 1
    assert gm_page.reload().text.count("entry-outcome") == 3


def test_the_log_is_told_anew_once_another_tab_has_changed_the_language(gm_page, tab, gm_client):
    keys = re.findall(r'id="(told-[^"]+)"', gm_page.reload().text)
    gm_client.post(reverse("set_language"), {"language": "ru"})
    answer = tab.send(tab.step(dice(f2_reaction=1), "roll_resolve") | {"told": " ".join(keys)}).text
    assert answer.count("entry-outcome") == 3
