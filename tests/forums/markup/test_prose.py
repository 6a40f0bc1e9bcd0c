from random import Random

import pytest

from forums.markup.dialects import DIALECTS
from forums.markup.tree import Prose
from tests.forums.markup.examples import line, one_post
from tests.markup_checks import AWKWARD_PIECES, JOINER, shown_text

TYPED = (
    *AWKWARD_PIECES,
    *("[table]", "[tr]", "[td]", "[/tr]", "[spoiler]", "[details]", "[list]", "[/list]"),
    *("[/code]", "[/img]", "[/url]", "```"),
    *("[color=red]", '[color=red" onclick="x]', '[url=" onclick="x]', "[size=99]", "[align=x y]"),
    *('[spoiler="<img src=x>"]', "![a](http://x.test/a.png)", "</div>", "\n\n", "\n> ", "\n- "),
)


def test_the_gms_markup_passes_and_is_drawn():
    typed = "[align=center][COLOR=red]Fog[/COLOR] [size=20]falls[/size][/align]\r\nNight."
    post = one_post(Prose(typed))
    assert post.source == typed.replace("\r", "")
    assert post.problems == ()
    assert post.html == (
        '<div class="post-center"><font color="red"><span>Fog</span></font> '
        '<span class="post-large">falls</span></div>Night.'
    )


def test_on_discourse_the_gm_writes_markdown():
    post = one_post(Prose("*Fog* [u]falls[/u] <b>"), dialect="discourse")
    assert post.html == '<div class="post-paragraph"><i>Fog</i> <u>falls</u> &lt;b&gt;</div>'


@pytest.mark.parametrize(
    ("dialect", "typed", "written", "tag"),
    [
        ("mybb-ru", "[b]Fog", "[b]Fog[/b]", "[b]"),
        ("punbb", "[quote][i]Fog[/quote]", "[quote][i]Fog[/i][/quote]", "[i]"),
        ("phpbb", "[code][b]", "[code][b][/code]", "[code]"),
        ("discourse", "[details]\nFog", "[details]\nFog\n[/details]", "[details]"),
        ("discourse", "```\nFog", "```\nFog\n```", "```"),
    ],
)
def test_an_unclosed_tag_is_reported_and_does_not_spill(dialect, typed, written, tag):
    post = one_post(Prose(typed), dialect=dialect)
    assert post.source == written
    assert post.problems == (
        f"{tag} in your text is not closed. The post closes it for you: check where.",
    )


def test_a_closing_tag_with_no_opening_is_reported_and_disarmed():
    post = one_post(Prose("Fog[/spoiler]"))
    assert post.source.replace(JOINER, "‸") == "Fog[‸/‸spoiler]"
    assert "[/spoiler] in your text closes nothing" in post.problems[0]


@pytest.mark.parametrize("style", [{"dialect": "phpbb"}, {"switched_off": ("spoiler",)}])
def test_a_tag_that_the_board_lacks_is_shown_raw_with_a_warning(style):
    post = one_post(Prose("[spoiler]Fog[/spoiler]"), **style)
    assert post.html == "[spoiler]Fog[/spoiler]"
    assert post.problems == ("This forum may not know the tag [spoiler] and show it as text.",)


def test_brackets_that_are_no_tag_and_tags_without_a_closer_raise_nothing():
    assert one_post(Prose("[OOC: sorry] [sic] [hr] [ul][*]a[/ul] [code][b][/code]")).problems == ()


def test_an_image_is_named_and_a_link_is_not_followed():
    post = one_post(Prose("[url=javascript:x][img]https://x.test/a.png[/img][/url]"))
    assert post.html == (
        '<span class="post-url" title="javascript:x">'
        '<span class="post-image">https://x.test/a.png</span></span>'
    )


def test_a_broken_table_is_shown_raw():
    post = one_post(Prose("[td]a[/td][table][quote]b[/quote][/table]"))
    assert post.html == "[td]a[/td]<table>[quote]b[/quote]</table>"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_whatever_the_gm_types_the_preview_holds_only_our_elements(dialect):
    for seed in range(40):
        typed = "".join(Random(seed).choices(TYPED, k=12))
        post = one_post(Prose(typed), line("The end."), dialect=dialect)
        assert shown_text(post.html, titles=False).strip().endswith("The end."), typed
