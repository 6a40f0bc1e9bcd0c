"""From a forum's accent to shades of it that can be read in each theme."""

import colorsys
import re
from collections.abc import Callable
from typing import NamedTuple

DEFAULT_ACCENT = "#c8501e"
TEXT_CONTRAST = 4.6  # WCAG asks for 4.5
_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
_STEPS = 100  # of lightness, from the colour as chosen to black or white


class Theme(NamedTuple):
    """Of static/css/theme.css, with which a test compares these."""

    card: str
    hardest: str  # the background on which an accent is the least easy to read
    is_dark: bool


LIGHT = Theme(card="#fffbf3", hardest="#f9dedb", is_dark=False)
DARK = Theme(card="#241e1a", hardest="#3a2f14", is_dark=True)


class Shades(NamedTuple):
    text: str  # also what buttons are filled with
    strong: str  # under the pointer
    soft: str  # a background for `text`


def colour_in(typed: str) -> str | None:
    """As `#rrggbb`, from any way in which a forum's style sheet spells it in digits."""
    found = _HEX.fullmatch(typed.strip().lower())
    if not found:
        return None
    digits = found[1]
    return "#" + (digits if len(digits) > len("rgb") else "".join(each * 2 for each in digits))


def shades(accent: str, theme: Theme) -> Shades:
    """The hue is kept, and the lightness moves no further than it must."""
    soft = _mixed(theme.card, middle(accent), 0.2 if theme.is_dark else 0.14)

    def reaching(least: float) -> str:
        def is_readable(colour: str) -> bool:
            return min(contrast(colour, theme.hardest), contrast(colour, soft)) >= least

        return _moved(accent, is_readable, lighter=theme.is_dark)

    return Shades(reaching(TEXT_CONTRAST), reaching(TEXT_CONTRAST * 1.4), soft)


def middle(accent: str) -> str:
    """One shade for both themes: it shows on a dark page, and a white tick shows on it."""
    light_enough = _moved(accent, lambda colour: contrast(colour, DARK.card) >= 3.2, lighter=True)
    return _moved(light_enough, lambda colour: contrast(colour, "#ffffff") >= 3.6, lighter=False)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _moved(colour: str, is_enough: Callable[[str], bool], *, lighter: bool) -> str:
    hue, start, saturation = colorsys.rgb_to_hls(*_channels(colour))
    levels = (start + (lighter - start) * step / _STEPS for step in range(_STEPS + 1))
    tried = (_hex(*colorsys.hls_to_rgb(hue, level, saturation)) for level in levels)
    return next(filter(is_enough, tried))


def _mixed(base: str, added: str, share: float) -> str:
    pairs = zip(_channels(base), _channels(added), strict=True)
    return _hex(*(old + (new - old) * share for old, new in pairs))


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
        for each in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _hex(*channels: float) -> str:
    return "#" + bytes(round(each * 255) for each in channels).hex()
