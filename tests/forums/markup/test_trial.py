import pytest

from forums.markup.dialects import DIALECTS
from forums.markup.style import PostStyle
from forums.markup.trial import escaping_choices, feature_choices, trial_post
from tests.markup_checks import check_post, shown_text

ADD_ON_TAGS = ("spoiler", "hr", "table", "tr", "td", "color")


def post_for(dialect):
    return trial_post(dialect, link="https://x.test/", image="https://x.test/icon.svg")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_test_post_is_sound_and_has_a_label_for_every_box(dialect):
    post, style = post_for(dialect), PostStyle(dialect=dialect)
    check_post(post, dialect, also=ADD_ON_TAGS if style.engine.add_ons else ())
    lines = shown_text(post.html, titles=False).splitlines()
    for _, label in feature_choices(style) + escaping_choices(style):
        assert label in lines


def test_it_tries_all_that_is_unconfirmed_on_mybb_ru():
    source = post_for("mybb-ru").source
    for doubt in ("[\u2060b]", "█", "→ ⚀ 🎲", "(3 + 8\u2060)", "[spoiler][table]", '[spoiler="'):
        assert doubt in source


def test_it_tries_the_add_ons_that_some_boards_have():
    assert "[spoiler]" in post_for("phpbb").source
