"""A banner for the demo: ridges under a moon."""

import io
import math

from forums.colours import DARK, LIGHT, shades

WIDTH, HEIGHT = 2400, 400  # twice as large as it is stored, which smooths the edges
MOON = "#f6ead6"


def banner(accent: str) -> bytes:
    from PIL import Image, ImageDraw

    from characters.unpacking.banners import banner_webp

    light, dark = shades(accent, LIGHT), shades(accent, DARK)
    image = Image.new("RGB", (WIDTH, HEIGHT), dark.text)
    draw = ImageDraw.Draw(image)
    draw.circle((1750, 150), 100, MOON)
    for row, colour in enumerate((accent, light.strong, dark.soft), start=1):
        ridge = [
            (x, 120 + 75 * row + 45 * math.sin(x / 210 + 2 * row) + 18 * math.sin(x / 67 + row))
            for x in range(0, WIDTH + 1, 20)
        ]
        draw.polygon([*ridge, (WIDTH, HEIGHT), (0, HEIGHT)], colour)
    drawn = io.BytesIO()
    image.save(drawn, "BMP")
    return banner_webp(drawn.getvalue())
