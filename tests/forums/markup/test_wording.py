import re

import pytest

from forums.errors import Refusal
from forums.markup.style import PostStyle
from forums.markup.tree import Heading, fill
from forums.markup.wording import check_placeholders, frame, headline
from tests.forums.markup.examples import line, one_post
from tests.markup_checks import JOINER

STOCK = fill("Round 3.")


def framed(values, **style):
    post = one_post(*frame((line("Body"),), PostStyle(**style), values), **style)
    return post.source.replace(JOINER, "‸")


def test_the_header_and_footer_keep_their_markup_and_their_values_stay_text():
    post = framed({"fight": "[b]{round}", "round": "3"}, header="[i]{fight}[/i]", footer="#{round}")
    assert post == "[i][‸b]{round}[/i]\nBody\n#3"


@pytest.mark.parametrize(
    ("header", "fight", "expected"),
    [
        ('[spoiler="{fight}"]x[/spoiler]', 'a"]b', '[spoiler="a»)b"]x[/spoiler]'),
        ("[{fight}]", "hr", "[‸hr]"),
        ("({fight})", "8", "(8‸)"),
        ("Fight:{fight}", "Dusk", "Fight:‸Dusk"),
    ],
)
def test_a_value_stays_text_wherever_its_placeholder_stands(header, fight, expected):
    assert framed({"fight": fight}, header=header) == f"{expected}\nBody"


def test_a_header_with_nothing_to_say_leaves_no_blank_line():
    assert framed({}, header="{round}") == "Body"


def test_the_forums_headline_replaces_the_stock_one_and_is_not_markup():
    style = PostStyle(headline="[i] Turn {round}: {outcome}")
    content = headline(style, {"round": "3", "outcome": "Ash hits."}, STOCK)
    assert one_post(Heading(content)).source == f"[b][{JOINER}i] Turn 3: Ash hits.[/b]"


@pytest.mark.parametrize("wording", ["", "{fight}"])
def test_a_headline_that_comes_out_empty_gives_way_to_the_stock_one(wording):
    assert headline(PostStyle(headline=wording), {}, STOCK) == STOCK


@pytest.mark.parametrize("typo", ["{раунд}", "{Round}", "{{round}}", "{forum.name}", "{}"])
def test_an_unknown_placeholder_is_named_beside_the_known_ones(typo):
    with pytest.raises(Refusal, match=re.escape(f"{typo}. You can use {{forum}}, {{fight}}")):
        check_placeholders(f"{{forum}} {typo}")
