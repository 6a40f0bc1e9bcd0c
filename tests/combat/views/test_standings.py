from datetime import UTC, date, datetime

import pytest
from django.urls import reverse

from combat.models import Round
from combat.recap.periods import latest_seasons
from tests.combat.tournaments.playing import cup_of, win

SPRING = {"first": "2020-03-01", "last": "2020-05-31"}


def standings(client, forum, **asked):
    return client.get(reverse("combat:standings", args=[forum.public_id]), asked)


def table(page):
    return [(row["name"], row["won"], row["lost"], row["cups"]) for row in page.context["rows"]]


def test_a_season_counts_only_what_ended_in_it(gm_client, client, forum):
    win(cup_of(forum, "ABC"), "BC", "BA")
    then = datetime(2020, 5, 31, 12, tzinfo=UTC)
    Round.objects.update(created_at=then)
    forum.tournaments.update(finished_at=then)
    win(cup_of(forum, "AB"), "AB")

    assert table(standings(client, forum)) == [("B", 2, 1, 1), ("A", 1, 1, 1), ("C", 0, 1, 0)]
    spring = standings(client, forum, **SPRING)
    assert table(spring) == [("B", 2, 0, 1), ("A", 0, 1, 0), ("C", 0, 1, 0)]
    assert not spring.context["parts"]
    assert table(standings(client, forum, first="2020-06-01")) == [("A", 1, 0, 1), ("B", 0, 1, 0)]
    post = standings(gm_client, forum, **SPRING).context["parts"][0].source
    assert "Standings: spring 2020" in post
    assert "B (tournaments won: 1)" in post


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (SPRING, "No fight ended on these days."),
        ({"first": "soon"}, "Write the date as"),
        ({"last": "2020-01-01"}, "This field is required."),
        ({"first": "2020-02-02", "last": "2020-01-01"}, "The last day comes before the first."),
        ({"first": "0001-01-01"}, "1970"),
    ],
)
def test_dates_that_give_no_table_are_explained(client, forum, asked, words):
    win(cup_of(forum, "AB"), "AB")
    page = standings(client, forum, **asked)
    assert words in page.text
    assert table(page) == []


@pytest.mark.parametrize("today", [date(2023, 12, 1), date(2024, 2, 29)])
def test_winter_crosses_the_new_year(today):
    winter, autumn = latest_seasons(today)
    assert (winter.first, winter.last) == (date(2023, 12, 1), date(2024, 2, 29))
    assert (winter.text, autumn.text) == ("winter 2023/24", "autumn 2023")
