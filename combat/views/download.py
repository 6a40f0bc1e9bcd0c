"""A fight as a file."""

import gzip
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from threading import Lock
from typing import IO

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from combat.display.public import PublicFight
from combat.models import Encounter
from combat.rules.fight_file import MAX_VALUES
from combat.rules.json_text import values_in
from combat.services.transfer import fight_about, fight_text
from combat.views.lookup import public_encounter
from forums.accounts.access import is_gm
from forums.database.snapshot import one_moment
from forums.http import heeds_warnings
from forums.limits import MAX_FIGHT_FILE_BYTES

JSON = "application/json; charset=utf-8"
LARGE = 5_000  # rounds times fighters, or rolls
RETRY_SECONDS = "5"
# The server has few threads, and a few visitors to one large file must not take them all.
_writing_large = Lock()


@require_safe
def download(request: HttpRequest, fight_id: str) -> HttpResponseBase:
    with one_moment():
        encounter = public_encounter(fight_id)
        size = max(encounter.round_count * len(encounter.state["fighters"]), encounter.roll_count)
        if size <= LARGE:
            return _small(request, encounter)
        if not _writing_large.acquire(blocking=False):
            response = _notice(request, encounter, is_busy=True)
            response["Retry-After"] = response["Refresh"] = RETRY_SECONDS
            return response
        try:
            return _large(request, encounter)
        finally:
            _writing_large.release()


def _small(request: HttpRequest, encounter: Encounter) -> HttpResponse:
    return HttpResponse(_text(request, encounter), JSON, headers=_named(encounter))


def _large(request: HttpRequest, encounter: Encounter) -> HttpResponseBase:
    """From a file on disk, which the server can hand to a slow phone without keeping a thread."""
    is_packed = "gzip" in request.headers.get("Accept-Encoding", "")
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        fits = _write(_text(request, encounter), file, is_packed=is_packed)
        if not fits and heeds_warnings(request):
            return _notice(request, encounter, is_busy=False)
        unless_sent.pop_all()
    file.seek(0)
    encoding = {"Content-Encoding": "gzip"} if is_packed else {}
    response = FileResponse(file, content_type=JSON, headers=_named(encounter) | encoding)
    patch_vary_headers(response, ["Accept", "Accept-Encoding"])
    return response


def _text(request: HttpRequest, encounter: Encounter) -> Iterator[str]:
    if is_gm(request, encounter.forum):
        return fight_text(encounter, about=fight_about(encounter, for_gm=True))
    text = PublicFight(encounter).file(with_about="about" in request.GET)
    if text is None:
        raise PermissionDenied(_("This fight has hidden stats, so only its GMs can download it."))
    return text


def _write(text: Iterable[str], file: IO[bytes], *, is_packed: bool) -> bool:
    """Whether it is within the limits of a file that can be imported."""
    size = values = 0
    with ExitStack() as stack:
        out = stack.enter_context(gzip.GzipFile("", "wb", 6, file)) if is_packed else file
        for piece in text:
            size += out.write(piece.encode())
            values += values_in(piece)
    return size <= MAX_FIGHT_FILE_BYTES and values <= MAX_VALUES


def _named(encounter: Encounter) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="fight-{encounter.public_id}.json"'}


def _notice(request: HttpRequest, encounter: Encounter, *, is_busy: bool) -> HttpResponse:
    context = {
        "forum": encounter.forum,
        "is_gm": is_gm(request, encounter.forum),
        "fight": PublicFight(encounter),
        "is_busy": is_busy,
        "limit": MAX_FIGHT_FILE_BYTES >> 20,
    }
    return render(request, "combat/large_file.html", context, status=503 if is_busy else 200)
