"""From any accepted picture to a portrait's pixels."""

import io
from contextlib import suppress

from PIL import ExifTags, Image, ImageCms
from PIL.WebPImagePlugin import WebPImageFile

from characters.unpacking.job import Declined, serve
from forums.limits import MAX_PORTRAIT_LENGTH, MAX_PORTRAIT_PIXELS, PORTRAIT_SIDE

FORMATS = ("JPEG", "PNG", "GIF", "BMP")  # and WebP
MAX_DECODER_BYTES = 120_000_000
WEBP_COST = 13  # bytes a pixel: libwebp's two canvases, the frame and its transparency
STRIP = 8  # rows of the shrunk picture that are made at a time

# By EXIF orientation: the turn that stands a picture up, and where its square is cut as it lies.
# Faces are usually above the middle of a tall picture.
ORIENTATIONS = {
    1: (None, 0.5, 0.25),
    2: (Image.Transpose.FLIP_LEFT_RIGHT, 0.5, 0.25),
    3: (Image.Transpose.ROTATE_180, 0.5, 0.75),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, 0.5, 0.75),
    5: (Image.Transpose.TRANSPOSE, 0.25, 0.5),
    6: (Image.Transpose.ROTATE_270, 0.25, 0.5),
    7: (Image.Transpose.TRANSVERSE, 0.75, 0.5),
    8: (Image.Transpose.ROTATE_90, 0.75, 0.5),
}
MODE_BY_COLOUR_SPACE = {"RGB": "RGB", "GRAY": "L", "CMYK": "CMYK"}

Cut = tuple[Image.Image, Image.Transpose | None, bytes | None]  # with its turn and colour profile


class FirstWebPFrame(WebPImageFile):
    def load_prepare(self) -> None:
        """Let go of libwebp's canvases before Pillow makes its own copy of the frame."""
        vars(self).pop("_decoder", None)
        super().load_prepare()


def square_webp(saved: bytes) -> bytes:
    square, turn, profile = _cut(saved)
    side = min(PORTRAIT_SIDE, square.width)
    return webp(square.resize((side, side), Image.Resampling.LANCZOS), turn, profile, quality=85)


def _cut(saved: bytes) -> Cut:
    """The whole picture is freed on return."""
    image, orientation = decoded(saved, least=PORTRAIT_SIDE)
    turn, across, down = ORIENTATIONS[orientation]
    side = min(image.size)
    square = shrunk(image, (side, side), max(1, side // PORTRAIT_SIDE), across, down)
    return square, turn, image.info.get("icc_profile")


def decoded(saved: bytes, *, least: int) -> tuple[Image.Image, int]:
    """The picture and its EXIF orientation. Its shorter side need not be more than `least`."""
    image = _opened(saved)
    if max(image.size) > MAX_PORTRAIT_LENGTH:
        raise Declined("length")
    held = image.width * image.height * _cost(image) if image.info.get("progressive") else 0
    image.draft(None, (least, least))  # A JPEG is decoded at down to an eighth.
    try:
        image.load()
    except OSError as error:
        # libjpeg reports that it has run out of memory as it reports a damaged file.
        if held + 4 * image.width * image.height > MAX_DECODER_BYTES:
            raise Declined("heavy") from error
        raise
    return image, _orientation(image)


def webp(
    image: Image.Image, turn: Image.Transpose | None, profile: bytes | None, *, quality: int
) -> bytes:
    """Upright and in sRGB, with nothing of the original but its pixels."""
    image = _in_srgb(image, profile)
    if turn is not None:
        image = image.transpose(turn)
    image.info.clear()
    written = io.BytesIO()
    image.save(written, "WEBP", quality=quality)
    return written.getvalue()


def _opened(saved: bytes) -> Image.Image:
    if saved[8:12] == b"WEBP":  # libwebp claims its canvases as the file is opened.
        _check_pixels(_webp_pixels(saved), WEBP_COST)
        return FirstWebPFrame(io.BytesIO(saved))
    try:
        image = Image.open(io.BytesIO(saved), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise Declined("pixels") from error
    _check_pixels(image.width * image.height, _cost(image))
    return image


def _check_pixels(pixels: int, cost: float) -> None:
    if pixels > MAX_PORTRAIT_PIXELS:
        raise Declined("pixels")
    if pixels * cost > MAX_DECODER_BYTES:
        raise Declined("kind", str(int(MAX_DECODER_BYTES / cost / 10**6)))


def _cost(image: Image.Image) -> float:
    """The bytes that the decoder holds for each pixel."""
    if image.info.get("progressive"):
        # Two bytes a sample, however small the result. Colour usually has fewer samples than light.
        samples = [across * down for _id, across, down, _table in getattr(image, "layer", ())]
        return float(2 * sum(samples) / max(samples))
    return 4


def _webp_pixels(saved: bytes) -> int:
    """The size that the first chunk states, in each of the format's three layouts."""

    def bits(offset: int, skip: int, count: int) -> int:
        return (int.from_bytes(saved[offset : offset + 6], "little") >> skip) % (1 << count)

    match saved[12:16]:
        case b"VP8X":
            return (bits(24, 0, 24) + 1) * (bits(24, 24, 24) + 1)
        case b"VP8L":
            return (bits(21, 0, 14) + 1) * (bits(21, 14, 14) + 1)
        case _:
            return bits(26, 0, 14) * bits(26, 16, 14)


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # Damaged EXIF raises anything, and the pixels are still good.
        if (stated := image.getexif().get(ExifTags.Base.Orientation)) in ORIENTATIONS:
            return int(stated)
    return 1


def shrunk(
    image: Image.Image, size: tuple[int, int], factor: int, across: float, down: float
) -> Image.Image:
    """A part of that size, shrunk strip by strip, so that no second full-size copy is made."""
    width, height = (side // factor for side in size)
    left = round((image.width - width * factor) * across)
    top = round((image.height - height * factor) * down)
    small = Image.new("CMYK" if image.mode == "CMYK" else "RGBA", (width, height))
    for row in range(0, height, STRIP):
        end = min(row + STRIP, height)
        strip = image.crop((left, top + row * factor, left + width * factor, top + end * factor))
        small.paste(_eight_bit(strip).convert(small.mode).reduce(factor), (0, row))
    return small


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow would clip 16-bit grey to white instead of scaling it."""
    if not image.mode.startswith("I"):
        return image
    grey = image.convert("I").point(lambda level: level / 257 + 0.5).convert("L")
    if isinstance(clear := grey.info.get("transparency"), int):
        grey.info["transparency"] = round(clear / 257)
    return grey


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    plain = image.convert("RGBA")
    if not profile:
        return plain
    # A profile that is damaged, or is for another kind of picture, is ignored, as browsers do.
    with suppress(OSError, KeyError, ValueError, ImageCms.PyCMSError):
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        mode = MODE_BY_COLOUR_SPACE[source.profile.xcolor_space.strip()]
        if (mode == "CMYK") == (image.mode == "CMYK") and (mode != "L" or _is_grey(plain)):
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.buildTransform(source, srgb, mode, "RGB").apply(
                image.convert(mode)
            )
            converted.putalpha(plain.getchannel("A"))
            return converted
    return plain


def _is_grey(image: Image.Image) -> bool:
    return len({image.getchannel(band).tobytes() for band in "RGB"}) == 1


if __name__ == "__main__":
    serve(square_webp)
