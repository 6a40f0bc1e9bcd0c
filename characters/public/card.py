"""The picture of a sheet that a player puts in a signature."""

import hashlib
import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.utils import translation
from django.utils.text import capfirst

from characters.models import Character
from characters.sheets.portraits import picture_bytes
from characters.sheets.reading import Sheets
from characters.systems.values import Figure
from forums.colours import DARK, Shades, shades

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

WIDTH, HEIGHT = 640, 200
MARGIN = 18
COLUMNS = 3
SMALLEST_TYPE = 12
NIGHT, PARCHMENT, MUTED = "#241b16", "#f6ead6", "#b7a791"
OWN_SHADES = Shades(text="#f0935a", strong="#f8b184", soft="#42291a")
FONTS = Path(__file__).parent / "fonts"
SERIF, SANS = "PTSerif-Bold.ttf", "PTSans-Regular.ttf"


@dataclass(frozen=True)
class Card:
    """All that the picture shows, and so the key under which it is cached."""

    name: str
    caption: str
    rows: tuple[tuple[Figure, ...], ...]
    portrait: str
    accent: Shades = OWN_SHADES

    @property
    def etag(self) -> str:
        return f'"{hashlib.sha256(repr(self).encode()).hexdigest()[:24]}"'


def card_of(character: Character) -> Card:
    sheets = Sheets(character.forum)
    with translation.override(character.forum.language):
        summary = sheets.summary(sheets.read(character))
        caption = [capfirst(summary.standing.label), summary.tagline, character.forum.name]
    return Card(
        name=character.name,
        caption=" · ".join(filter(None, caption)),
        rows=(tuple(summary.stats[:COLUMNS]), tuple(summary.derived[:COLUMNS])),
        portrait=character.portrait.name or "",
        accent=shades(accent, DARK) if (accent := character.forum.accent) else OWN_SHADES,
    )


@lru_cache(maxsize=64)
def card_png(card: Card) -> bytes:
    from PIL import Image, ImageDraw  # Here, because it takes megabytes that most requests spare.

    image = Image.new("RGB", (WIDTH, HEIGHT), NIGHT)
    draw = ImageDraw.Draw(image)
    ember = card.accent.text
    draw.rectangle((0, 0, HEIGHT - 1, HEIGHT), card.accent.soft)
    if picture := picture_bytes(card.portrait):
        with Image.open(io.BytesIO(picture)) as portrait:
            fitted = portrait.convert("RGBA").resize((HEIGHT, HEIGHT), Image.Resampling.LANCZOS)
        image.paste(fitted, (0, 0), fitted)
    else:
        _write(draw, card.name[:1].upper(), (HEIGHT // 2, 138), HEIGHT, SERIF, 110, ember, "ms")
    draw.rectangle((HEIGHT, 0, HEIGHT + 2, HEIGHT), ember)

    left = HEIGHT + MARGIN
    room = WIDTH - left - MARGIN
    _write(draw, card.name, (left, 42), room, SERIF, 30, PARCHMENT)
    _write(draw, card.caption, (left, 66), room, SANS, 15, ember)
    column = room // COLUMNS
    for top, figures in zip((98, 152), card.rows, strict=True):
        for place, figure in enumerate(figures):
            _figure(draw, card.accent, figure, left + place * column, top, column - 8)

    written = io.BytesIO()
    image.save(written, "PNG")
    return written.getvalue()


def _figure(
    draw: "ImageDraw", accent: Shades, figure: Figure, left: int, top: int, room: int
) -> None:
    label = f"{figure.label} · d{figure.die}" if figure.die else figure.label
    _write(draw, label, (left, top), room, SANS, 14, MUTED)
    _write(draw, figure.value, (left, top + 22), room, SERIF, 19, PARCHMENT)
    if figure.bar:
        value, maximum = figure.bar
        draw.rectangle((left, top + 29, left + room, top + 32), accent.soft)
        if value > 0:
            draw.rectangle((left, top + 29, left + room * value // maximum, top + 32), accent.text)


def _write(
    draw: "ImageDraw",
    text: str,
    place: tuple[int, int],
    room: int,
    face: str,
    size: int,
    colour: str,
    anchor: str = "ls",
) -> None:
    """Shrink the type until the text fits, and only then cut the text."""
    from PIL import ImageFont

    font = ImageFont.truetype(FONTS / face, size)
    if (length := font.getlength(text)) > room:
        font = font.font_variant(size=max(SMALLEST_TYPE, size // 2, int(size * room / length) - 1))
    while len(text) > 1 and font.getlength(text) > room:
        text = text[:-2] + "…"
    draw.text(place, text, colour, font, anchor)
