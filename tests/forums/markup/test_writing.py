import pytest

from forums.errors import Refusal
from forums.markup.style import PostStyle
from forums.markup.tree import Bar, Coloured, Divider, Heading, Image, Line, Link, Spoiler, fill
from forums.records import dump, load
from tests.forums.markup.examples import TABLE, a_round, bold, line, one_post
from tests.markup_checks import JOINER

SUMS = Spoiler("Sums", (line("5 + 1 = 6"),))


def source(*blocks, **style):
    """With the invisible joiner drawn as a caret."""
    return one_post(*blocks, **style).source.replace(JOINER, "‸")


def test_the_default_style_writes_a_round_with_nothing_added():
    assert source(*a_round()) == (
        "[b]Раунд 1. Онива попадает. Рюга получает 4 единицы урона.[/b]\n"
        "[b]Онива[/b] — здоровье 18/18, серия 1 из 3\n"
        "[b]Рюга[/b] — здоровье 10/14, +1 к реакции на следующую попытку\n"
        '[spoiler="Подсчёт"]Реакция. Онива: 5 + 1 = 6. Рюга: 2. Бьёт Онива.\n'
        "Ловкость. Онива: 2 + 2 = 4. Рюга: 2. Попадание.\n"
        "Урон: сила 4.[/spoiler]\n"
        "Раунд 2. Заявите действие и распределите два очка."
    )


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({"dialect": "xenforo"}, '[spoiler="Sums"]5 + 1 = 6[/spoiler]'),
        ({"dialect": "ucoz"}, "[spoiler=Sums]5 + 1 = 6[/spoiler]"),
        ({"dialect": "invision"}, "[b]Sums[/b]\n[spoiler]5 + 1 = 6[/spoiler]"),
        ({"dialect": "phpbb"}, "[quote][b]Sums[/b]\n5 + 1 = 6[/quote]"),
        ({"dialect": "discourse"}, '[details="Sums"]\n5 + 1 = 6\n[/details]'),
        ({"dialect": "plain"}, "Sums\n5 + 1 = 6"),
        ({"switched_off": ("spoiler", "quote")}, "[b]Sums[/b]\n5 + 1 = 6"),
        (
            {"dialect": "jcink", "switched_on": ("spoiler",)},
            "[b]Sums[/b]\n[spoiler]5 + 1 = 6[/spoiler]",
        ),
        ({"dialect": "plain", "switched_on": ("spoiler",)}, "Sums\n5 + 1 = 6"),
    ],
)
def test_a_spoiler_is_written_with_what_the_board_has(style, expected):
    assert source(SUMS, **style) == expected


def test_without_tables_each_row_is_a_line_that_names_its_numbers():
    assert source(TABLE, dialect="phpbb") == "Ash — Health: 9/9; Streak: 1\nElm — Health: 3/8"


def test_a_table_in_a_spoiler_can_be_switched_off_alone():
    post = source(TABLE, Spoiler("Sums", (TABLE,)), switched_off=("folded_table",))
    assert post.count("[table]") == 1
    assert post.endswith("Elm — Health: 3/8[/spoiler]")


def test_a_markdown_table_and_rule_are_kept_apart_from_their_neighbours():
    assert source(line("a"), Divider(), TABLE, line("b"), dialect="discourse") == (
        "a\n\n---\n\n| Fighter | Health | Streak |\n| --- | --- | --- |\n"
        "| Ash | 9/9 | 1 |\n| Elm | 3/8 | — |\n\nb"
    )


def test_a_bold_name_in_a_heading_does_not_nest_the_tag():
    name = Coloured("#AA0000", (bold("Ash"),))
    assert source(Heading(fill("%(name)s hits", name=name))) == (
        "[b][color=#aa0000]Ash[/color] hits[/b]"
    )


@pytest.mark.parametrize(
    ("value", "maximum", "filled"),
    [(10, 14, 14), (1, 500, 1), (499, 500, 19), (-3, 14, 0), (20, 14, 20), (2, 5, 8)],
)
def test_a_bar_is_empty_only_at_nothing_and_full_only_unhurt(value, maximum, filled):
    bar = source(Line((Bar(value, maximum),)), switched_off=("bold", "colour"))
    assert bar == "|" * filled + "·" * (20 - filled)


def test_a_bar_of_nothing_is_left_out():
    assert source(Line((Bar(0, 0),))) == ""


@pytest.mark.parametrize(("value", "colour"), [(7, "#2e9147"), (6, "#b07514"), (3, "#d9483b")])
def test_a_bar_goes_from_green_to_red(value, colour):
    assert source(Line((Bar(value, 10),))) == (
        f"[b][color={colour}]{'||' * value}[/color][color=#808080]{'··' * (10 - value)}[/color][/b]"
    )


def test_our_own_signs_stay_inside_windows_1251_until_symbols_are_ticked():
    sums, plain = Line((Bar(1, 2), *fill(" 5 − 1 → 4"))), ("bold", "colour")
    assert source(sums, switched_off=plain) == "||||||||||·········· 5 - 1 -> 4"
    assert source(sums, switched_off=plain, switched_on=("symbols",)) == "█░ 5 − 1 → 4"


@pytest.mark.parametrize(
    ("escaping", "expected"),
    [
        ("invisible", "[‸b]Ash[‸/‸b] :‸D"),
        ("round", "(b)Ash(/b) : D"),
        ("wide", "［b］Ash［/b］ : D"),
    ],
)
def test_each_way_of_escaping_a_name(escaping, expected):
    assert source(line("%(name)s", name="[b]Ash[/b] :D"), escaping=escaping) == expected


def test_a_title_cannot_end_its_attribute():
    assert source(Spoiler('Ry"u]ga\\', (line("x"),))) == '[spoiler="Ry»u)ga/"]x[/spoiler]'


def test_an_open_bracket_and_a_quote_in_names_do_not_swallow_the_next_tag():
    sums = Spoiler("Sums", (line("%(a)s: 5 + 1 = 6. %(b)s: 2", a="[Ash", b="O'Hara"),))
    assert source(sums) == '[spoiler="Sums"][‸Ash: 5 + 1 = 6. O’Hara: 2[/spoiler]'


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (line("(3 + %(n)s) [0] 1:100:2", n=8), "(3 + 8‸) [‸0] 1:‸100:2"),
        (line("(%(name)s)", name="c"), "(‸c)"),
        (line("(%(name)s)", name="Ash;"), "(Ash;‸)"),
        (line("Hit:%(name)s", name="Poison"), "Hit:‸Poison"),
        (line("%(name)s hits", name="/me"), "/‸me hits"),
        (line("By 12:30, 2d8+3: 5 + 8 + 3 = 16"), "By 12:30, 2d8+3: 5 + 8 + 3 = 16"),
    ],
)
def test_no_smiley_or_bullet_grows_from_arithmetic_or_next_to_a_name(block, expected):
    assert source(block, dialect="smf") == expected


@pytest.mark.parametrize("escaping", ["invisible", "round", "wide"])
def test_a_dice_tag_shown_to_players_holds_nothing_that_would_spoil_their_copy(escaping):
    shown = "[ wrap=dice ]2d6[ /wrap ]"
    assert source(line(shown), escaping=escaping) == shown


def test_markdown_keeps_arithmetic_from_becoming_italics_or_a_list():
    assert source(line("1) 2*3*4, 1d20+-2"), dialect="discourse") == r"1\) 2\*3\*4, 1d20+\-2"


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("mybb", "[url=https://x.test/%5Ba%5D]log[/url]."),
        ("discourse", "[log](https://x.test/%5Ba%5D)."),
        ("plain", "log: https://x.test/%5Ba%5D ."),
    ],
)
def test_an_address_cannot_end_its_tag(dialect, expected):
    link = Link("https://x.test/[a]", fill("log"))
    assert source(line("%(link)s.", link=link), dialect=dialect) == expected


def test_only_web_addresses_are_linked():
    assert source(Line((Link("javascript:x", fill("log")),)), Image("data:,x")) == "log"


def test_a_style_survives_being_stored():
    style = PostStyle(dialect="smf", switched_off=("table",), limit=900, header="[b]{fight}[/b]")
    assert load(PostStyle, dump(style, brief=True)) == style


def test_an_unknown_dialect_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match="'vk' is not one of mybb-ru, phpbb"):
        PostStyle(dialect="vk")
