"""The cache of pages' pieces, and the tag that fills it."""

import re

from django.template import Context, Template
from django.utils import translation

from forumfight.environment import ASSETS
from forums.piece_cache import PieceCache


def drawn(template, **context):
    return template.render(Context(context))


def test_a_piece_is_drawn_once_for_each_key_and_language():
    template = Template("{% keep key %}{{ text }}{% endkeep %}")
    with translation.override("en"):
        assert [drawn(template, key=key, text=text) for key, text in ("1a", "1b", "2c")] == [*"aac"]
    with translation.override("ru"):
        assert drawn(template, key="1", text="d") == "d"


def test_nothing_is_kept_under_none():
    template = Template("{% keep key %}{{ text }}{% endkeep %}")
    assert [drawn(template, key=None, text=text) for text in "ab"] == ["a", "b"]


def test_no_piece_can_be_kept_inside_another_language():
    """A page asks for its language once, so such a piece would be kept under the wrong one."""
    blocks = re.compile(r"{% language .*?{% endlanguage %}", re.DOTALL)
    may_keep = re.compile(r"{% (keep|include|block|partial)\b")
    found = [
        path.name
        for path in (ASSETS / "templates").rglob("*.html")
        if any(map(may_keep.search, blocks.findall(path.read_text(encoding="utf-8"))))
    ]
    assert found == []


def test_the_longest_unused_piece_goes_first():
    pieces = PieceCache("", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 2}})
    pieces.clear()
    pieces.set("a", 1)
    pieces.set("b", 2)
    pieces.get("a")
    pieces.set("c", 3)
    assert [pieces.get(key) for key in "abc"] == [1, None, 3]


def test_an_expired_piece_is_gone():
    pieces = PieceCache("", {"OPTIONS": {"MAX_ENTRIES": 2}})
    pieces.set("a", 1, timeout=0)
    assert pieces.get("a") is None
