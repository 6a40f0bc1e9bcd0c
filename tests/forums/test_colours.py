import random
import re

import pytest

from forumfight.environment import ASSETS
from forums.colours import DARK, LIGHT, colour_in, contrast, middle, shades

BACKGROUNDS = ("paper", "card", "sunken", "good-soft", "warn-soft", "bad-soft", "info-soft")
CORNERS = [f"#{r}{g}{b}" for r in ("00", "ff") for g in ("00", "ff") for b in ("00", "ff")]
ACCENTS = [*CORNERS, *(f"#{each:06x}" for each in random.Random(1).sample(range(2**24), 200))]


def variables(theme):
    sheet = (ASSETS / "static/css/theme.css").read_text(encoding="utf-8")
    block = sheet.split(f'[data-bs-theme="{"dark" if theme.is_dark else "light"}"] {{')[1]
    return dict(re.findall(r"--([\w-]+): (#\w{6})", block.partition("}")[0]))


def test_contrast_is_as_wcag_defines_it():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_any_accent_can_be_read_on_every_background_of_the_theme(theme):
    named = variables(theme)
    assert named["card"] == theme.card
    for accent in ACCENTS:
        text, strong, soft = shades(accent, theme)
        behind = [soft, named["on-ember"], *(named[each] for each in BACKGROUNDS)]
        pairs = [(shade, each) for shade in (text, strong) for each in behind]
        pairs += [(named["ink"], soft), (named["muted"], soft)]
        assert min(contrast(*pair) for pair in pairs) >= 4.5, accent
        assert min(contrast(middle(accent), each) for each in (theme.card, "#ffffff")) >= 3, accent


def test_an_accent_that_can_be_read_is_left_as_it_is():
    assert shades("#2b4a8b", LIGHT).text == "#2b4a8b"
    assert shades("#ffd700", DARK).text == "#ffd700"


@pytest.mark.parametrize(
    ("typed", "colour"),
    [(" 2B62B8 ", "#2b62b8"), ("#f0a", "#ff00aa"), ("#12345", None), ("red;}", None)],
)
def test_a_code_is_read_as_a_style_sheet_would_spell_it(typed, colour):
    assert colour_in(typed) == colour
