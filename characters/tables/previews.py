"""The previewed cells travel in the page, so that no upload has to wait on the server."""

import json
from typing import Any

from django.core import signing
from django.utils.translation import gettext as _

from characters.tables.files import Grid, Line
from characters.tables.plans import ImportPlan
from forums.errors import Refusal
from forums.models import Forum
from forums.records import dump, load


class Utf8Json:
    """Django's own serializer spends six bytes on a Russian letter."""

    def dumps(self, data: Any) -> bytes:
        return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()

    def loads(self, data: bytes) -> Any:
        return json.loads(data)


def sealed(forum: Forum, grid: Grid) -> str:
    return _signed(grid.lines, _salt(forum))


def unsealed(forum: Forum, previewed: str) -> Grid:
    return Grid([Line(*line) for line in _read(previewed, _salt(forum))])


def sealed_plan(forum: Forum, plan: ImportPlan) -> str:
    return _signed(dump(plan), f"{_salt(forum)} plan")


def unsealed_plan(forum: Forum, planned: str) -> ImportPlan:
    return load(ImportPlan, _read(planned, f"{_salt(forum)} plan")) if planned else ImportPlan()


def _signed(data: object, salt: str) -> str:
    return signing.dumps(data, salt=salt, serializer=Utf8Json, compress=True)


def _read(signed: str, salt: str) -> Any:
    try:
        return signing.loads(signed, salt=salt, serializer=Utf8Json)
    except signing.BadSignature as error:
        raise Refusal(_("The preview was damaged on its way. Choose the file again.")) from error


def _salt(forum: Forum) -> str:
    return f"characters.table {forum.public_id}"
