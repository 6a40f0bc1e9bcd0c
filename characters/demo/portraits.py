"""Flat emblems against a moon, drawn on a grid of 100 by 100."""

import io

SCALE = 9
SKIES = ("#8c2f1b", "#24485c", "#3d5a37", "#5b3a6b", "#8a6218", "#37414f")
MOON, DARK, LIGHT, EYE = "#f6ead6", "#241b16", "#d9c7a8", "#f0935a"

Shape = tuple[str, tuple[tuple[int, int], ...]]

# The left half of each figure; the right is its mirror.
EMBLEMS: dict[str, tuple[Shape, ...]] = {
    "wolf": (
        (
            DARK,
            (
                (50, 32),
                (41, 33),
                (27, 14),
                (24, 42),
                (15, 58),
                (24, 60),
                (17, 72),
                (27, 73),
                (18, 100),
                (50, 100),
            ),
        ),
        (LIGHT, ((30, 24), (37, 35), (29, 39))),
        (LIGHT, ((50, 54), (45, 62), (31, 64), (42, 82), (50, 87))),
        (EYE, ((32, 49), (44, 53), (37, 56))),
        (DARK, ((50, 71), (44, 71), (50, 79))),
    ),
    "hat": (
        (DARK, ((50, 70), (38, 72), (14, 86), (10, 100), (50, 100))),
        (LIGHT, ((50, 44), (34, 44), (36, 62), (44, 73), (50, 75))),
        (DARK, ((50, 18), (8, 47), (30, 51), (50, 52))),
        (DARK, ((38, 55), (47, 57), (40, 59))),
        (EYE, ((34, 75), (38, 72), (50, 90), (50, 97))),
    ),
    "mask": (
        (DARK, ((50, 20), (38, 23), (29, 34), (28, 58), (35, 73), (14, 86), (10, 100), (50, 100))),
        (EYE, ((50, 35), (29, 35), (29, 42), (50, 42))),
        (LIGHT, ((50, 46), (33, 45), (35, 57), (50, 55))),
        (DARK, ((37, 49), (47, 51), (40, 54))),
    ),
}


def portrait(emblem: str, number: int) -> bytes:
    from PIL import Image, ImageDraw

    from characters.unpacking.pictures import square_webp

    image = Image.new("RGB", (100 * SCALE, 100 * SCALE), SKIES[number % len(SKIES)])
    draw = ImageDraw.Draw(image)
    draw.circle(((38 + 12 * (number % 3)) * SCALE, 40 * SCALE), 33 * SCALE, MOON)
    for colour, points in EMBLEMS[emblem]:
        draw.polygon([(x * SCALE, y * SCALE) for x, y in points], colour)
        draw.polygon([((100 - x) * SCALE, y * SCALE) for x, y in points], colour)
    drawn = io.BytesIO()
    image.save(drawn, "BMP")
    return square_webp(drawn.getvalue())  # Our own drawing needs no process of its own.
