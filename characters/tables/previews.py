"""The previewed cells travel in the page, so that no upload has to wait on the server."""

import json
from typing import Any

from django.core import signing
from django.utils.translation import gettext as _

from characters.tables.files import Grid, Line
from forums.errors import Refusal
from forums.models import Forum


class Utf8Json:
    """Django's own serializer spends six bytes on a Russian letter."""

    def dumps(self, data: Any) -> bytes:
        return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()

    def loads(self, data: bytes) -> Any:
        return json.loads(data)


def sealed(forum: Forum, grid: Grid) -> str:
    return signing.dumps(grid.lines, salt=_salt(forum), serializer=Utf8Json, compress=True)


def unsealed(forum: Forum, previewed: str) -> Grid:
    try:
        lines = signing.loads(previewed, salt=_salt(forum), serializer=Utf8Json)
    except signing.BadSignature as error:
        raise Refusal(_("The preview was damaged on its way. Choose the file again.")) from error
    return Grid([Line(*line) for line in lines])


def _salt(forum: Forum) -> str:
    return f"characters.table {forum.public_id}"
