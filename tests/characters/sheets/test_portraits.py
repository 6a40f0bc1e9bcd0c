import io
import struct
import sys
import zlib

import pytest
from PIL import Image, ImageChops, ImageCms, ImageOps

from characters.sheets.portraits import reencoded
from characters.unpacking import worker
from characters.unpacking.pictures import square_webp
from forums.errors import Refusal

ORIENTATION, X_RESOLUTION = 0x0112, 0x011A


def saved(image, kind, **options):
    written = io.BytesIO()
    image.save(written, kind, **options)
    return written.getvalue()


def portrait(image, kind, **options):
    return Image.open(io.BytesIO(square_webp(saved(image, kind, **options))))


def middle(image):
    return image.convert("RGBA").getpixel((image.width // 2, image.height // 2))


def slopes(size):
    """No two places in it have one colour."""
    down = Image.linear_gradient("L")
    return Image.merge("RGB", [down, down.rotate(90), Image.new("L", down.size)]).resize(size)


def exif(*entries):
    """Each entry is a tag, a type, a count and four bytes."""
    packed = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
    return b"Exif\0\0II*\0\x08\0\0\0" + struct.pack("<H", len(entries)) + packed + bytes(4)


def differ(one, other):
    return max(most for _least, most in ImageChops.difference(one, other).getextrema())


@pytest.mark.parametrize("size", [(1000, 1500), (150, 100)])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_square_is_cut_from_the_upper_part_of_the_upright_picture(orientation, size):
    turned = saved(slopes(size), "JPEG", exif=exif((ORIENTATION, 3, 1, bytes([orientation]))))
    made = Image.open(io.BytesIO(square_webp(turned)))
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(turned)))
    assert made.size == (min(480, *size),) * 2
    assert differ(made, ImageOps.fit(upright, made.size, centering=(0.5, 0.25))) < 16


@pytest.mark.parametrize(
    "odd", [(X_RESOLUTION, 2, 3, b"72"), (X_RESOLUTION, 7, 4, b"abcd"), (0x8769, 2, 2, b"x")]
)
def test_odd_exif_does_not_stop_a_photo_from_being_stood_up(odd):
    sideways = (ORIENTATION, 3, 1, b"\x06")
    made = portrait(slopes((60, 60)), "JPEG", exif=exif(sideways, odd))
    assert differ(made, slopes((60, 60)).rotate(-90)) < 16


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("damaged", [b"Exif\0\0II*\0", exif((ORIENTATION, 2, 3, b"up"))])
def test_exif_that_cannot_be_read_is_ignored(kind, damaged):
    assert differ(portrait(slopes((60, 60)), kind, exif=damaged), slopes((60, 60))) < 16


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "shown"),
    [
        ("PNG", "I;16", 100 * 257, (100, 100, 100, 255)),
        ("PNG", "LA", (100, 128), (100, 100, 100, 128)),
        ("PNG", "1", 1, (255, 255, 255, 255)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0, 255)),
        ("GIF", "P", (200, 40, 0), (200, 40, 0, 255)),
        ("BMP", "RGB", (200, 40, 0), (200, 40, 0, 255)),
        ("WEBP", "RGBA", (200, 40, 0, 128), (200, 40, 0, 128)),
    ],
)
def test_a_colour_stays_itself(kind, mode, colour, shown):
    made = portrait(Image.new(mode, (1000, 1000), colour), kind)
    assert middle(made) == pytest.approx(shown, abs=4)


def test_a_colour_profile_is_converted_and_not_just_dropped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    red = Image.new("RGBA", (50, 50), (200, 0, 0, 128))
    made = portrait(red, "PNG", icc_profile=swapped)
    assert middle(made) == pytest.approx((0, 0, 200, 128), abs=4)
    assert "icc_profile" not in made.info
    damaged = portrait(red, "PNG", icc_profile=swapped[:200])
    assert middle(damaged) == pytest.approx((200, 0, 0, 128), abs=4)


@pytest.mark.parametrize(
    ("mode", "size", "kind", "options", "why"),
    [
        ("RGB", (4000, 2400), "WEBP", {"lossless": True}, "at most 9 megapixels"),
        ("RGB", (4000, 2400), "WEBP", {}, "at most 9 megapixels"),
        ("RGBA", (4000, 2400), "WEBP", {}, "at most 9 megapixels"),
        ("RGB", (5000, 4001), "JPEG", {"progressive": True, "subsampling": 0}, "20 megapixels"),
        ("1", (1, 65_536), "PNG", {}, "65535 pixels long"),
    ],
)
def test_what_its_decoder_could_not_hold_is_refused_by_its_size(mode, size, kind, options, why):
    with pytest.raises(Refusal, match=why):
        reencoded(io.BytesIO(saved(Image.new(mode, size), kind, method=0, **options)))


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is Linux's.")
def test_a_small_picture_that_asks_for_much_memory_is_stopped():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    # One emoji makes Python keep four bytes for every letter.
    text = zlib.compress("🐺".encode() + b"a" * 1_000_000)
    notes = b"".join(chunk(b"iTXt%d\0\1\0\0\0" % number + text) for number in range(60))
    png = saved(Image.new("1", (8, 8)), "PNG")
    with pytest.raises(Refusal, match="takes too much"):
        reencoded(io.BytesIO(png[:33] + notes + png[33:]))


def test_a_job_that_runs_out_of_time_is_stopped_and_gives_up_its_place(monkeypatch, picture):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "MAX_SECONDS", 0)
        for _upload in range(4):
            with pytest.raises(Refusal, match="takes too much"):
                reencoded(picture())
    assert reencoded(picture()).startswith(b"RIFF")


def test_an_upload_does_not_take_the_servers_last_thread(monkeypatch, picture):
    monkeypatch.setattr(worker, "PLACE_WAIT_SECONDS", 0)
    with worker.places, worker.places, worker.places, pytest.raises(Refusal, match="busy"):
        reencoded(picture())
