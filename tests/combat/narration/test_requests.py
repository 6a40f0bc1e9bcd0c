"""The post that asks for dice."""

import pytest

from combat.rules.dice import Die
from forums.markup.posts import publish
from tests.combat.drafting.crowds import SYSTEMS, bear_hunt
from tests.combat.helpers import play
from tests.combat.rules.posts import builder_of

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_gms_own_fighter_is_not_asked_along_with_the_players(system):
    lines = bear_hunt(system).page.posts["request"].splitlines()
    assert any("[b]Ash[/b]" in line for line in lines)
    assert not any("[b]Bear[/b]" in line for line in lines)


def test_each_of_a_crowd_is_asked_once():
    post = bear_hunt("shinobi").page.posts["request"]
    assert "[b]Ash[/b], [b]Birch[/b] and [b]Cedar[/b], please roll 1d100" in post
    assert (post.count("Ash[/b]"), "To save a day" in post) == (1, False)


def test_many_different_requests_say_please_once():
    fight = bear_hunt("duel").encounter
    builder = builder_of(fight.referee)
    dice = [Die(f"f{number}", "agility", 0, number + 1) for number in (1, 2, 3)]
    request = builder.request(fight.current, needed=dice, ahead=())
    [part] = publish([request], builder.style)
    assert "Please roll these:\n[b]Ash[/b] — 1d2 for agility.\n[b]Birch[/b] — " in part.source


@pytest.mark.parametrize(("late", "times"), [(["a", "b"], 1), (["b"], 2)])
def test_a_reminder_names_the_late_again_only_if_others_are_asked_too(late, times):
    played = play("duel", {})
    builder = builder_of(played.referee)
    dice = [Die(each, "reaction", 0, 6) for each in "ab"]
    request = builder.request(played.state, needed=dice, ahead=(), late=late)
    [part] = publish([request], builder.style)
    assert "A reminder" in part.source
    assert part.source.count("[b]b[/b]") == times
