"""What surrounds a round's story: its code and link, its length, and the call for dice."""

import re

import pytest

from combat.rules.fingerprint import shown
from forums.markup.posts import published
from forums.markup.style import PostStyle
from tests.combat.gm_page import HIT, GmPage
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


def fight_page(client, gm, **style):
    return GmPage(client, make_fight(ForumFactory(owner=gm, language="ru", post_style=style)))


@pytest.mark.parametrize(
    ("style", "title"), [({}, "Подсчёт"), ({"layout": "detailed"}, "Для сверки")]
)
def test_the_code_and_the_log_are_under_the_spoiler(gm_client, gm, style, title):
    page = fight_page(gm_client, gm, **style)
    page.resolve(HIT)
    [(found, inside)] = re.findall(r'\[spoiler="(.*?)"](.*?)\[/spoiler]', page.last_post(), re.S)
    assert found == title
    assert "Журнал боя" in inside
    assert inside.endswith(f"Код для сверки: {shown(page.encounter.log.get().fingerprint)}")


def test_without_a_spoiler_the_code_ends_the_post(gm_client, gm):
    page = fight_page(gm_client, gm, dialect="punbb")
    page.resolve(HIT)
    assert page.last_post().endswith(shown(page.encounter.log.get().fingerprint))


def test_a_bar_on_mybb_ru_can_be_read_without_its_colours(gm_client, gm):
    page = fight_page(gm_client, gm, bars=True)
    page.resolve(HIT)
    post = page.last_post()
    assert "Рюга — ||||||||||||||······ здоровье 10/14" in re.sub(r"\[.*?]", "", post)


def test_the_length_shows_only_near_the_limit(gm_client, gm):
    assert "post-length" not in fight_page(gm_client, gm).resolve(HIT).text
    style = PostStyle()
    assert not published("a" * (style.longest // 2), style).is_near_limit
    assert published("a" * (style.longest - 1), style).is_near_limit
