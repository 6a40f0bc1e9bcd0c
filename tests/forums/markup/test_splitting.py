import re

import pytest

from forums.markup.dialects import DIALECTS
from forums.markup.posts import publish
from forums.markup.style import PostStyle
from forums.markup.tree import Image, Prose, Spoiler, Table, fill
from tests.forums.markup.examples import a_round, line, one_post
from tests.markup_checks import check_post


@pytest.mark.parametrize(
    ("dialect", "length", "unit"),
    [
        ("mybb-ru", 1 + 7 + 2 + 9, "bytes"),
        ("mybb", 2 + 3 + 2 + 4, "bytes"),
        ("smf", 1 + 1 + 2 + 1, "characters"),
        ("phpbb", 4, "characters"),
    ],
)
def test_length_is_counted_as_the_engine_counts_it(dialect, length, unit):
    post = one_post(Prose("я→\n🎲"), dialect=dialect)
    assert (post.length, post.unit) == (length, unit)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_long_fight_is_split_between_rounds_into_numbered_posts(dialect):
    style = PostStyle(dialect=dialect, limit=2000)
    parts = publish([a_round(number) for number in range(1, 21)], style)
    assert len(parts) > 2
    for number, part in enumerate(parts, 1):
        check_post(part, dialect)
        assert f"Part {number} of {len(parts)}" in part.source.splitlines()[0]
        assert part.source.endswith("два очка.")
    rounds = re.findall(r"Раунд (\d+)\. Онива", "".join(part.source for part in parts))
    assert rounds == [str(number) for number in range(1, 21)]


def test_a_post_of_exactly_the_limit_is_not_split():
    sections = [a_round(), a_round()]
    (whole,) = publish(sections, PostStyle())
    assert len(publish(sections, PostStyle(limit=whole.length))) == 1
    assert len(publish(sections, PostStyle(limit=whole.length - 1))) == 2


def test_one_huge_round_is_cut_inside_its_spoiler_table_and_words():
    marks = [f"mark{number}x" for number in range(300)]
    post = (
        Prose(" ".join(f"[i]{mark} said[/i]" for mark in marks[:100])),
        Table((fill("Fighter"),), tuple((fill(mark),) for mark in marks[100:200])),
        Spoiler("Sums", tuple(line(mark) for mark in marks[200:])),
    )
    parts = publish([post], PostStyle(limit=500))
    for part in parts:
        check_post(part, "mybb-ru")
        assert part.source.count("[table]") == part.source.count("Fighter")
    assert re.findall(r"mark\d+x", "".join(part.source for part in parts)) == marks


def test_what_cannot_be_cut_is_kept_whole_and_reported():
    post = one_post(Prose(f"[i]{'word ' * 200}[/i]"), limit=500)
    assert post.length == 1007
    assert "cannot be split further" in post.problems[0]


def test_an_engine_that_caps_images_gets_no_more_in_one_post():
    images = tuple(Image("https://x.test/a.png") for _ in range(16))
    parts = publish([images], PostStyle(dialect="mybb"))
    assert [part.source.count("[img]") for part in parts] == [8, 8]


def test_too_many_images_in_one_piece_are_reported():
    post = one_post(Prose("[img]https://x.test/a.png[/img]" * 11), dialect="mybb")
    assert post.problems == ("This post has more images than the forum usually allows (10).",)
