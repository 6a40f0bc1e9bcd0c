"""What the engines with a known parser would reject, show raw or make a link of."""

import re
from random import Random

import pytest

from forums.markup.posts import publish
from forums.markup.style import PostStyle
from forums.markup.tree import Image, Line, Link, Prose, Spoiler, fill
from forums.markup.wording import frame
from tests.engine_checks import ENGINES, images_on_mybb, links_made_by, tag_faults
from tests.forums.markup.examples import a_round, line, one_post
from tests.forums.markup.test_random_posts import SEEDS
from tests.markup_checks import JOINER, check_accepted, check_post, shown_text

ESCAPINGS = ("invisible", "round", "wide")
ENCODED = "https://%D1%84%D0%BE%D1%80%D1%83%D0%BC.%D1%80%D1%84"
ON_OTHER_FORUMS = f"""
    [b] [b] [/b] [B] [i] [/i] [u] [/u] [s] [/s] [b=1] [/b=1] [h] [/h] [hr] [/hr] [*] [*] [/*]
    [color=red] [color="red"] [color='#f00'] [color=ff0000] [color=красный] [color] [color=]
    [/color] [colour=blue] [/colour] [color=rgb(1,2,3)] [size=14] [size=large] [size=250] [size=3]
    [size=14px] [size=1.5em] [size=0] [size=big] [/size] [font="Georgia"] [font=Ёж] [/font]
    [quote] [quote] [quote=Ash] [quote=] [quote="[b]Ash[/b]"] [quote~name="Ash"] [/quote]
    [list] [list=1] [list=x] [/list] [code] [/code] [center] [/center] [align=center] [/align]
    [url] [url="https://x.test/"] [url={ENCODED}/] [/url] [img] [/img] [img]{ENCODED}/a.png[/img]
    [spoiler="[b]"] [/spoiler] [color=red [x=1 [ ] b] = " & :) :D :heart: https://x.test/[1]
"""
PIECES = (*(piece.replace("~", " ") for piece in ON_OTHER_FORUMS.split()), " ", " ", "\n", "\n\n")


def source(*blocks, **style):
    return one_post(*blocks, **style).source.replace(JOINER, "‸")


@pytest.mark.parametrize(
    ("dialect", "typed", "written", "told"),
    [
        ("punbb", "[b]Ёж[b] спит", "[b]Ёж[/b] спит", "seems to mean [/b]"),
        ("punbb", "[color=red]a[color] [b]b[/b]", "[color=red]a[/color] [b]b[/b]", "[/color]"),
        ("punbb", "[*]a\n[*]b", "• a\n• b", "outside a list"),
        ("punbb", "[i]a[quote]b[/quote][/i]", "[i]a[/i][quote][i]b[/i][/quote]", ""),
        ("punbb", "[b]a[b]b[/b]c[/b]", "[b]abc[/b]", ""),
        (
            "punbb",
            "[color=red]a[color=blue]b[/color]c[/color]",
            "[color=red]a[/color][color=blue]b[/color][color=red]c[/color]",
            "",
        ),
        ("punbb", "[b][list]\n[*]a[*]b[/list][/b]", "[list]\n[*][b]a[/b][*][b]b[/b][/list]", ""),
        ("punbb", "[list][*][code][b][/code][/list]", "[list][*][‸b][/list]", "so deep"),
        ("punbb", "[code][code][/code]", "[code][‸code][/code]", ""),
        ("punbb", '[quote name="Ёж"]a[/quote]', '[quote="Ёж"]a[/quote]', "does not understand"),
        ("punbb", '[quote="[b]Ёж[/b]"]a[/quote]', '[quote="(‸b)Ёж(‸/‸b)"]a[/quote]', "(‸b)"),
        ("punbb", "[color=red a [b]b[/b]", "[‸color=red a [b]b[/b]", "not a whole tag"),
        ("punbb", "a[/h]", "a[‸/‸h]", "closes nothing"),
        ("punbb", '[color="red"]a[/color]', "[color=red]a[/color]", ""),
        (
            "phpbb",
            "[quote]" * 4 + "a" + "[/quote]" * 4,
            "[quote]" * 3 + "a" + "[/quote]" * 3,
            "deep",
        ),
        ("phpbb", "[size=large]a[/size]", "[size=150]a[/size]", "the post has [size=150]"),
        ("phpbb", "[size=250]a[/size]", "[size=200]a[/size]", "not understand [size=250]"),
        ("phpbb", "[size=big]a[/size]", "a", "leaves it out"),
        ("phpbb", "[img]wolf.png[/img]", "wolf.png", "a picture's address"),
        ("phpbb", f"[url={ENCODED}/%D1%8F]a[/url]", "[url=https://форум.рф/%D1%8F]a[/url]", ""),
        ("smf", "[size=14]a[/size]", "[size=14px]a[/size]", "[size=14px]"),
        ("smf", "[size=150]a[/size]", "[size=18px]a[/size]", "[size=18px]"),
        ("smf", '[color="red"]a[/color]', "[color=red]a[/color]", ""),
        ("smf", "[list=1][*]a[/list]", "[list type=decimal][*]a[/list]", "[list=1]"),
        ("smf", "[b][center]a[/center][/b]", "[center][b]a[/b][/center]", ""),
        ("mybb", '[color="red"]a[/color]', "[color=red]a[/color]", ""),
        ("mybb", '[url="https://x.test"]a[/url]', "[url=https://x.test]a[/url]", ""),
        ("mybb", "[size=18px]a[/size][hr][/hr]", "[size=15]a[/size][hr]", "[size=15]"),
    ],
)
def test_what_an_engine_would_refuse_is_repaired_and_told_if_it_shows(
    dialect, typed, written, told
):
    post = one_post(Prose(typed), dialect=dialect)
    assert tag_faults(dialect, typed)
    assert not tag_faults(dialect, post.source)
    assert post.source.replace(JOINER, "‸") == written
    assert [told in problem.replace(JOINER, "‸") for problem in post.problems] == [True] * bool(
        told
    )


@pytest.mark.parametrize(
    ("dialect", "typed"),
    [
        ("phpbb", '[quote="Ёж" post_id=7][size=85][b]a [i]b[/i][/b][/size][/quote] [dice=1d6]'),
        ("mybb", "[align=center][font=Times New Roman][size=large]a[/size][/font][/align]"),
        (
            "mybb",
            '[quote="Ёж" pid="7"][url=https://x.test][img=9x9]https://x.test/я[/img][/url][/quote]',
        ),
        ("smf", "[table]\n[tr][td][size=14pt]a[/size][/td][/tr]\n[/table] [[b]x[/b]] [sic]"),
        ("punbb", "[list=1]\n[*][b]a[/b]\n[*][url]https://x.test[/url][/list][code][b][/code]"),
        ("mybb-ru", '[size=14][align=center][color="red"]a[/color][/align][/size]'),
    ],
)
def test_what_an_engine_accepts_is_left_as_typed(dialect, typed):
    post = one_post(Prose(typed), dialect=dialect)
    assert (post.source, post.problems) == (typed, ())


def test_our_own_quotation_counts_toward_the_deepest():
    post = one_post(
        Spoiler("Sums", (Prose("[quote]" * 3 + "a" + "[/quote]" * 3),)), dialect="punbb"
    )
    assert post.source.count("[quote]") == 3
    assert "so deep" in post.problems[0]


def test_a_link_around_many_blocks_does_not_grow_without_bound():
    typed = f"[url=https://x.test/{'a' * 1900}]{'[quote]a[/quote]' * 1000}[/url]"
    post = one_post(Prose(typed), dialect="punbb")
    assert post.length < 10 * len(typed)
    assert "cannot be split further" in post.problems[0]


def test_a_cell_outside_a_table_is_reported():
    post = one_post(Prose("[td]a[/td]"))
    assert post.problems == ("[td] in your text works only inside [tr].",)


@pytest.mark.parametrize("dialect", ENGINES)
def test_whatever_the_gm_types_the_engine_accepts_it_and_no_word_is_lost(dialect):
    for seed in range(10 * len(SEEDS)):
        random = Random(f"{dialect} {seed}")
        header, words, footer = (
            "".join(f"{random.choice(PIECES)}{random.choice(('', 'ё'))}" for _ in range(size))
            for size in (3, 12, 3)
        )
        escaping = random.choice(ESCAPINGS)
        style = PostStyle(dialect=dialect, escaping=escaping, header=header, footer=footer)
        parts = publish([frame((Prose(words), *a_round()), style, {})], style)
        for part in parts:
            check_accepted(part, dialect)
        shown = "".join(part.source.replace("%D1%91", "ё") for part in parts)
        typed = header + words + footer + one_post(*a_round()).source
        if not re.search(r"=red[^\[\]]+\]", typed):  # There the words are a part of the tag.
            assert shown.count("ё") == typed.count("ё"), typed
        assert shown_text(parts[0].html)


def test_phpbb_counts_a_post_after_escaping_it():
    assert one_post(Prose("\"&<>'"), dialect="phpbb").length == 6 + 5 + 4 + 4 + 1
    parts = publish([(Prose('Он сказал "нет". ' * 100),)] * 34, PostStyle(dialect="phpbb"))
    assert len(parts) == 2
    for part in parts:
        check_accepted(part, "phpbb")


def test_mybb_counts_smilies_as_images():
    picture = Image("https://x.test/a.png")
    assert one_post(picture, Prose("Да :) " * 9), dialect="mybb").problems == ()
    parts = publish([(picture, Prose("Да :) нет:D " * 5))], PostStyle(dialect="mybb"))
    assert [images_on_mybb(part.source) for part in parts] == [1, 10]
    assert "counts smilies as images" in parts[0].problems[0]


def test_smilies_that_cannot_be_split_are_reported():
    post = one_post(Prose(":heart:" * 11), dialect="mybb")
    assert "more images" in post.problems[0]
    assert "counts smilies as images" in post.problems[1]


@pytest.mark.parametrize("address", ["https://форум.рф/я", f"{ENCODED}/%D1%8F"])
def test_a_cyrillic_host_is_not_percent_encoded(address):
    post = one_post(Line((Link(address, fill("log")),)), dialect="phpbb")
    assert post.source == "[url=https://форум.рф/%D1%8F]log[/url]"


def test_only_letters_are_decoded_in_a_host():
    address = "https://a%5D%E2%80%AE%40b.test/"
    assert source(Image(address)) == f"[img]{address}[/img]"


@pytest.mark.parametrize("escaping", ESCAPINGS)
@pytest.mark.parametrize(
    ("dialect", "name"),
    [
        *((dialect, "www.example.com") for dialect in ENGINES),
        *((dialect, "ftp.example.com") for dialect in ("mybb", "smf", "punbb")),
        *(("smf", name) for name in ("Dr.No", "a@example.com", "пример.рф", "GG:wp")),
        ("mybb", "/slap x"),
        ("mybb", "/ME x"),
    ],
)
def test_a_name_becomes_no_link_or_action(dialect, name, escaping):
    assert links_made_by(dialect, name)
    style = PostStyle(dialect=dialect, escaping=escaping, footer="{fighters}")
    (post,) = publish([frame((line(" %(name)s", name=name),), style, {"fighters": name})], style)
    check_post(post, dialect)


def test_a_name_makes_no_link_with_the_headers_own_dot():
    style = PostStyle(dialect="smf", header="Dr.{fighters}")
    assert source(*frame((), style, {"fighters": "No"}), dialect="smf") == "Dr.‸No"


def test_initials_and_numbers_keep_their_dots_bare():
    assert source(line("%(name)s", name="А.С. Ёж... 2.5"), escaping="round") == "А.С. Ёж... 2.5"
