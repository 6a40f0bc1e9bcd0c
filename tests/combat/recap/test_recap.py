import io
import re
from datetime import UTC, date, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from characters.models import Change
from combat.models import Round
from combat.recap import sections
from combat.recap.periods import Period, usual_periods
from forumfight.archive.importing import forum_import
from tests.characters.ledger.pages import give, tab
from tests.combat.checks.helpers import own_check, rolled
from tests.combat.gm_page import GmPage, Page
from tests.combat.systems.custom.sheets import apply_outcome, claws, wounding_fight
from tests.factories.characters import CharacterFactory, extra_field
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.operations.archives import exported

LONG_AGO = datetime(2020, 1, 15, tzinfo=UTC)
THEN = {"first": "2020-01-01", "last": "2020-01-31"}


def page(client, forum, **asked):
    around = {"first": forum.today() - timedelta(1), "last": forum.today() + timedelta(1)}
    return Page(client.get(reverse("combat:recap", args=[forum.public_id]), around | asked))


def recap(client, forum, **asked):
    """The post's sections, without tags or the joiners that keep smilies out."""
    source = re.sub(r"\[[^\]]*\]|\u2060", "", page(client, forum, **asked).posts.get("recap", ""))
    return [section.splitlines() for section in source.split("\n\n")[1:]]


def old(forum, name, **details):
    return CharacterFactory(forum=forum, name=name, created=LONG_AGO - timedelta(100), **details)


def grow(client, character, step, **typed):
    assert tab(client, "grow", character, step).send(**typed).status_code == 302


@pytest.fixture
def ash(pack):
    return old(pack, "Ash")


def test_it_tells_all_that_happened(gm_client, pack, ash):
    birch, elm = old(pack, "Birch"), old(pack, "Elm")
    extra_field(pack, "Prey")
    GmPage(gm_client, make_fight_of_characters(pack, ash, birch, title="The ford")).submit(
        "end", winner="2"
    )
    make_fight_of_characters(pack, ash, birch, title="Still running")
    give(gm_client, pack, [ash, birch], xf0=3)
    give(gm_client, pack, [birch], "take", xf0=1)
    grow(gm_client, ash, "title", rank="champion")
    grow(gm_client, elm, "death")
    tab(gm_client, "grow_everyone", pack, "age").send(years=1, months=2)
    CharacterFactory(forum=pack, name="Fern", player_name="fern99")

    assert recap(gm_client, pack) == [
        ["Fights", "The ford: Birch wins"],
        ["Rewards and spending", "• Ash: Prey +3", "• Birch: Prey +2"],
        ["New titles", "Ash: Champion"],
        ["Grew older", "Ash, Birch: +1 year 2 months"],
        ["Arrivals", "Fern (fern99)"],
        ["Deaths", "Elm"],
    ]
    assert "Nothing happened" in page(gm_client, pack, **THEN).text


def test_checks_are_counted_for_each_character(gm_client, pack):
    elm, oak = old(pack, "Elm"), old(pack, "Oak")
    spy = old(pack, "Spy", is_npc=True, hidden=True)
    scouting = own_check(pack, {"roll": "luck", "formula": "1d6"})
    rolled(scouting, elm, oak, spy)
    rolled(scouting, oak)
    assert recap(gm_client, pack) == [["Checks", "Trial, 3 attempts: Oak (2), Elm"]]


def test_secrets_stay_out(gm_client, pack, ash):
    shade = CharacterFactory(forum=pack, hidden=True)
    extra_field(pack, "Prey")
    extra_field(pack, "Guilt", public=False)
    give(gm_client, pack, [shade], xf0=3)
    give(gm_client, pack, [ash], xf1=3)
    grow(gm_client, shade, "title", rank="champion")
    grow(gm_client, shade, "death")
    assert recap(gm_client, pack) == []


def test_a_mistake_that_was_put_right_is_no_news(gm_client, pack, ash):
    grow(gm_client, ash, "age", years=10)
    grow(gm_client, ash, "age", years=-9)
    grow(gm_client, ash, "title", rank="champion")
    tab(gm_client, "edit", ash).send(experience="omega")
    assert recap(gm_client, pack) == [["Grew older", "Ash: +1 year"]]


def test_a_death_that_was_taken_back_later_leaves_its_own_month(gm_client, pack, ash):
    grow(gm_client, ash, "death")
    Change.objects.update(created=LONG_AGO)
    assert recap(gm_client, pack, **THEN) == [["Deaths", "Ash"]]
    tab(gm_client, "edit", ash).send(dead=None)
    assert recap(gm_client, pack, **THEN) == recap(gm_client, pack) == []


@pytest.mark.parametrize("is_stored", [False, True])
def test_what_time_does_is_told_on_its_day_and_undoes_nothing(
    gm_client, pack, ash, monkeypatch, is_stored
):
    day = pack.today()
    grow(gm_client, ash, "title", rank="mastermind", source="prize", until=day)
    grow(gm_client, ash, "death", rises_on=day + timedelta(3))
    later = timezone.now() + timedelta(5)
    monkeypatch.setattr(timezone, "now", lambda: later)
    if is_stored:
        tab(gm_client, "edit", ash).send(description="Changed")
    won = ["New titles", f"Ash: Mastermind until {day:%d.%m.%Y}"]

    assert recap(gm_client, pack, first=day, last=day + timedelta(2)) == [won, ["Deaths", "Ash"]]
    assert recap(gm_client, pack, first=day) == [won, ["Deaths", "Ash"], ["Risen as undead", "Ash"]]


def test_a_level_is_told_once_however_it_came(gm_client, village):
    ash, birch = old(village, "Ash"), old(village, "Birch")
    grow(gm_client, ash, "level", levels=2)
    give(gm_client, village, [birch], **{"sheet:level": 1})
    assert recap(gm_client, village) == [
        ["Rewards and spending", "Birch: Level +1"],
        ["Progress", "Ash: Level +2"],
    ]


def test_a_defined_system_has_ranks_and_its_own_word_for_the_fallen(gm, gm_client):
    forum = ForumFactory(owner=gm, definition=claws())
    ash = old(forum, "Ash")
    choices = tab(gm_client, "grow", ash, "choices")
    rank = next(name for name in choices.form().fields if "rank" in name)
    choices.send(**{rank: "warrior"})
    apply_outcome(wounding_fight(ash, 100), gm)
    told = recap(gm_client, forum)
    assert ["New titles", "Ash: warrior"] in told
    assert told[-1][0] == "Out of action"


def test_a_corrected_fight_stays_in_its_month_and_a_replayed_one_moves(gm_client, pack, ash):
    fight = GmPage(gm_client, make_fight_of_characters(pack, ash, old(pack, "Elm"), title="Ford"))
    fight.submit("end", winner="1")
    Round.objects.update(created_at=LONG_AGO)
    fight.review(1, {"words": "It rained."})
    fight.submit("review", 1, reason="The weather")
    assert Round.objects.count() == 2
    assert recap(gm_client, pack, **THEN) == [["Fights", "Ford: Ash wins"]]
    assert recap(gm_client, pack) == []

    fight.undo()
    fight.submit("end", winner="")
    assert recap(gm_client, pack, **THEN) == []
    assert recap(gm_client, pack) == [["Fights", "Ford: draw"]]


def test_fights_past_the_limit_are_counted(gm_client, pack, ash, monkeypatch):
    monkeypatch.setattr(sections, "MAX_FIGHTS", 1)
    for name in ("Birch", "Elm", "Fern"):
        GmPage(gm_client, make_fight_of_characters(pack, ash, old(pack, name))).submit("end")
    assert recap(gm_client, pack)[0][2:] == ["• and 2 more fights"]


def test_days_are_the_forums_own(gm, gm_client):
    forum = ForumFactory(owner=gm, time_zone="Europe/Moscow", language="ru")
    for name, hour in (("[b]Ясень", 20), ("Вяз", 21)):
        CharacterFactory(forum=forum, name=name, created=datetime(2020, 1, 31, hour, tzinfo=UTC))
    post = page(gm_client, forum, **THEN).posts["recap"]
    assert "Итоги: январь 2020" in post
    assert "Ясень" in post
    assert "[b][b]Ясень" not in post
    assert "Вяз" not in post


def test_a_part_can_be_left_out(gm_client, pack):
    grow(gm_client, CharacterFactory(forum=pack, name="Ash"), "death")
    assert recap(gm_client, pack, offered="arrivals") == [["Deaths", "Ash"]]
    assert "Tick at least" in page(gm_client, pack, offered=["arrivals", "deaths"]).text


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"first": "soon"}, "Write the date as"),
        ({"first": "0001-01-01"}, "greater than or equal"),
        ({"last": "9999-12-31"}, "less than or equal"),
        ({"first": "2020-02-02", "last": "2020-02-01"}, "comes before the first"),
    ],
)
def test_bad_dates_are_explained(gm_client, pack, asked, cause):
    assert cause in page(gm_client, pack, **asked).text


def test_the_usual_periods_cross_a_new_year():
    assert list(usual_periods(date(2027, 1, 1)).values()) == [
        Period(date(2026, 12, 28), date(2027, 1, 3)),
        Period(date(2026, 12, 21), date(2026, 12, 27)),
        Period(date(2027, 1, 1), date(2027, 1, 31)),
        Period(date(2026, 12, 1), date(2026, 12, 31)),
    ]


def test_an_archive_keeps_the_news(gm, gm_client, pack, ash):
    grow(gm_client, ash, "title", rank="champion")
    copy = forum_import(file=io.BytesIO(exported(pack)), owner=gm, as_copy=True).forum
    assert recap(gm_client, copy) == [["New titles", "Ash: Champion"]]
