"""From any accepted picture to a forum's banner."""

from PIL import Image

from characters.unpacking.job import serve
from characters.unpacking.pictures import ORIENTATIONS, Cut, decoded, shrunk, webp
from forums.limits import BANNER_HEIGHT, BANNER_WIDTH

WIDEST = 6  # times its height: the strip in which pages show it
TALLEST = BANNER_WIDTH // BANNER_HEIGHT
ON_ITS_SIDE = {5, 6, 7, 8}  # EXIF orientations


def banner_webp(saved: bytes) -> bytes:
    strip, turn, profile = _cut(saved)
    strip.thumbnail((BANNER_WIDTH, BANNER_WIDTH), Image.Resampling.LANCZOS)
    return webp(strip, turn, profile, quality=75)


def _cut(saved: bytes) -> Cut:
    """The middle, with some height to spare for choosing what shows."""
    image, orientation = decoded(saved, least=2 * BANNER_HEIGHT)
    order = -1 if orientation in ON_ITS_SIDE else 1
    width, height = image.size[::order]
    height = min(height, max(1, width // TALLEST))
    width = min(width, height * WIDEST)
    across, down = (width, height)[::order]
    strip = shrunk(image, (across, down), max(1, width // BANNER_WIDTH), 0.5, 0.5)
    return strip, ORIENTATIONS[orientation][0], image.info.get("icc_profile")


if __name__ == "__main__":
    serve(banner_webp)
