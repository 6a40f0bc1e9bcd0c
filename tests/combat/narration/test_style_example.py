import re

import pytest
from django.utils import translation
from django.utils.translation import gettext

from combat.models import Encounter
from forums.markup.posts import publish
from forums.markup.sample import FINGERPRINT, sample_post
from forums.markup.style import PostStyle
from tests.combat.gm_page import HIT
from tests.factories.combat import PAIRS

LINK = "https://example.org/"


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(
    "style",
    [
        {},
        {"plain": True},
        {"headline": "{round}: {outcome}"},
        {"layout": "detailed", "headline": "{round}: {fighters}"},
        {"layout": "table", "bars": True, "colours": True, "footer": "{forum}"},
    ],
)
def test_the_example_of_a_style_is_what_a_real_round_gives(open_gm_page, style, language):
    with translation.override(language):
        names = gettext("Oniwa"), gettext("Ryuga")
        example = sample_post(PostStyle(**style), "Board", LINK)
        [shown] = publish([example], PostStyle(**style))
    sheets = [sheet | {"name": name} for sheet, name in zip(PAIRS["duel"], names, strict=True)]
    gm_page = open_gm_page("duel", *sheets, name="Board", language=language, post_style=style)
    Encounter.objects.update(last_used={"hit": 0})

    real = gm_page.resolve(HIT).posts["result"]

    real = re.sub(r"(\w{4}-){3}\w{4}", FINGERPRINT, re.sub(r"http://[^\]]+", LINK, real))
    assert shown.source == real
