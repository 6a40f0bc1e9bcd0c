import re

import pytest
from django.utils import translation

from forums.dice.paste import read_paste
from forums.dice.rollers import ROLLERS, how_to_roll, roll_order


def test_mybb_players_are_told_what_to_enter():
    with translation.override("ru"):
        assert "«Кинуть кубики»" in how_to_roll("", "mybb-ru")
        order = roll_order("", "mybb-ru", count=2, sides=6, reason="атаку")
    assert order == "2d6 на атаку"


def test_the_forums_own_roller_comes_before_the_dialects():
    with translation.override("en"):
        order = roll_order("roll-tag", "mybb-ru", count=1, sides=20, reason="bite")
    assert order == "[ roll ]1d20[ /roll ] for bite"
    assert roll_order("", "plain", count=1, sides=20, reason="") == "1d20"


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("roller", ROLLERS)
def test_a_request_holds_no_live_tag_and_no_roll(roller, language):
    with translation.override(language):
        order = roll_order(
            roller, "plain", count=2, sides=6, reason="[dice=9680-16] [roll]1d6[/roll]"
        )
        request = f"{how_to_roll(roller, 'plain')}\n{order}"
    assert not re.search(r"\[\S", request)
    assert not read_paste(request).rolls
