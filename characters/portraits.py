"""Portraits: read from an upload, written afresh, and kept in the default storage."""

import io
import secrets
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.limits import MAX_PORTRAIT_BYTES, MAX_PORTRAIT_PIXELS

SIDE = 480
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")


def reencoded(upload: IO[bytes]) -> bytes:
    """A square WebP with nothing of the original but its pixels."""
    from PIL import Image, ImageOps  # Here, because it takes megabytes that few requests need.

    saved = upload.read(MAX_PORTRAIT_BYTES + 1)
    if len(saved) > MAX_PORTRAIT_BYTES:
        raise Refusal(
            _("A portrait is at most %(limit)s MB.") % {"limit": MAX_PORTRAIT_BYTES >> 20}
        )
    too_large = Refusal(
        _("A portrait is at most %(limit)s megapixels.") % {"limit": MAX_PORTRAIT_PIXELS // 10**6}
    )
    try:
        with Image.open(io.BytesIO(saved), formats=FORMATS) as image:
            if image.width * image.height > MAX_PORTRAIT_PIXELS:
                raise too_large
            image.thumbnail((4 * SIDE, 4 * SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large from error
    except Refusal:
        raise
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise Refusal(_("This file is not a whole JPEG, PNG, WebP or GIF picture.")) from error
    side = min(SIDE, *upright.size)
    # Faces are usually above the middle of a tall picture.
    square = ImageOps.fit(upright, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.25))
    square.info.clear()
    written = io.BytesIO()
    square.save(written, "WEBP", quality=85)
    return written.getvalue()


def portrait_replace(portrait: FieldFile, picture: bytes) -> None:
    """Put a re-encoded picture, or none, in the field. The caller saves the model."""
    portrait_discard(portrait)
    if picture:
        portrait.save(f"{secrets.token_hex(8)}.webp", ContentFile(picture), save=False)
    else:
        setattr(portrait.instance, portrait.field.name, "")


def portrait_discard(portrait: FieldFile) -> None:
    storage, name = portrait.storage, portrait.name
    if name:
        transaction.on_commit(lambda: storage.delete(name))


def picture_bytes(name: str | None) -> bytes:
    """A stored picture; nothing if there is none, or if the file has gone missing."""
    if not name:
        return b""
    try:
        with default_storage.open(name) as stored:
            return bytes(stored.read())
    except FileNotFoundError:
        return b""
