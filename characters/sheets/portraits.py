"""Portraits: read from an upload, written afresh, and kept in the default storage."""

import secrets
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from characters.unpacking.job import Declined
from characters.unpacking.worker import unpack
from forums.errors import Refusal
from forums.limits import MAX_PORTRAIT_BYTES, MAX_PORTRAIT_LENGTH, MAX_PORTRAIT_PIXELS


def reencoded(upload: IO[bytes], job: str = "pictures") -> bytes:
    """A WebP with nothing of the original but its pixels. Call it outside any lock."""
    saved = upload.read(MAX_PORTRAIT_BYTES + 1)
    if len(saved) > MAX_PORTRAIT_BYTES:
        raise Refusal(_("A picture is at most %(limit)s MB.") % {"limit": MAX_PORTRAIT_BYTES >> 20})
    try:
        return unpack(job, saved)
    except Declined as declined:
        raise Refusal(_why(declined)) from declined


def _why(declined: Declined) -> str:
    match declined.cause:
        case "pixels":
            megapixels = MAX_PORTRAIT_PIXELS // 10**6
            return _("A picture is at most %(limit)s megapixels.") % {"limit": megapixels}
        case "length":
            return _("A picture is at most %(limit)s pixels long.") % {"limit": MAX_PORTRAIT_LENGTH}
        case "kind":
            return _(
                "A picture in this format is at most %(limit)s megapixels. "
                "Make it smaller, or send a screenshot of it."
            ) % {"limit": declined.limit}
        case "heavy":
            return _("This picture takes too much to open. Send a screenshot of it instead.")
        case _:
            return _("This file is not a whole JPEG, PNG, WebP or GIF picture.")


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
