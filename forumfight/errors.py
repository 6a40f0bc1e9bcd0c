"""Error pages that say what happened and, after a form, keep what was typed.

They never touch the database, which may be the very thing that failed.
"""

import errno
import sys
from collections.abc import Iterator

from django.conf import settings
from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import REASON_NO_CSRF_COOKIE
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from forums.errors import Barred

UNTYPED = {"form_key", "drawn", "nonce", "version"}
POSTGRES_DISK_FULL = "53100"
# The second is a new connection that finds no room for the index of the write-ahead log.
SQLITE_DISK_FULL = {"SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"}


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _disk_is_full(exception):  # Django reports a session it cannot save as a bad request.
        return _disk_full(request)
    if isinstance(exception, DisallowedHost):
        text = _("This server is set up for another address. Its host should check FORUMFIGHT_URL.")
    elif isinstance(exception, RequestDataTooBig):
        text = _("The form holds more than the limit of %(size)s MB. Go back and shorten it.") % {
            "size": settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        }
    elif isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        text = _("The form has more fields or files than any page here sends.")
    else:
        text = _("The server could not read this request. Go back and try again.")
    return _page(request, 400, _("That did not work"), text)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, _("Not allowed"), str(exception) or _("You cannot do this here."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("The link may be cut short or out of date, or the page is for its forum's GMs only.")
    # A form's page may have been deleted while somebody was typing on it.
    return _page(request, 404, _("There is no such page"), text, keep_typed=True)


def barred(request: HttpRequest, error: Barred) -> HttpResponse:
    return _page(request, error.status, error.title, str(error), keep_typed=True, bar=error)


def wrong_method(request: HttpRequest) -> HttpResponse:
    text = _("This address belongs to a button and cannot be opened as a page.")
    return _page(request, 405, _("That did not work"), text)


def server_error(request: HttpRequest) -> HttpResponse:
    if _disk_is_full(sys.exception()):
        return _disk_full(request)
    text = _("The server has failed. Try again in a minute; if it goes on, tell the server's host.")
    return _page(request, 500, _("A critical miss"), text, keep_typed=True)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if "Origin" in request.headers and not sent_from_our_page(request):
        text = _(
            "The form came from another address, so nothing was saved. If that address is this "
            "server's own, its host should check FORUMFIGHT_URL."
        )
    elif reason == REASON_NO_CSRF_COOKIE:
        text = _("Nothing was saved, because the browser sent no cookie. Allow cookies and retry.")
    else:
        text = _("This page had been open for too long, so nothing was saved. Send it again.")
    return _page(request, 403, _("The form was not accepted"), text, keep_typed=True)


def signed_out(request: HttpRequest) -> HttpResponse:
    text = _("Sign in again in a new tab, then come back here and repeat. What you typed is kept.")
    return _page(request, 401, _("Your sign-in has expired"), text, keep_typed=True)


def sent_from_our_page(request: HttpRequest) -> bool:
    origin = request.headers.get("Origin", "")
    own = f"{request.scheme}://{request.get_host()}"
    return bool(origin) and origin in {own, settings.PUBLIC_URL}


def _disk_full(request: HttpRequest) -> HttpResponse:
    text = _("The server's disk is full. Tell its host, and try again when there is room.")
    return _page(request, 507, _("Not saved"), text, keep_typed=True)


def _disk_is_full(error: BaseException | None) -> bool:
    return any(
        getattr(cause, "errno", None) in {errno.ENOSPC, errno.EDQUOT}
        or getattr(cause, "sqlite_errorname", None) in SQLITE_DISK_FULL
        or getattr(cause, "sqlstate", None) == POSTGRES_DISK_FULL
        for cause in _causes(error)
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _page(
    request: HttpRequest,
    status: int,
    title: str,
    text: str,
    *,
    keep_typed: bool = False,
    bar: Barred | None = None,
) -> HttpResponse:
    if "HX-Request" in request.headers:
        # site.js shows this over the page, which still holds what was typed.
        response = HttpResponse(text, "text/plain; charset=utf-8", status=status)
    else:
        typed = _typed(request) if keep_typed else []
        readable = [(name, value) for name, value in typed if value and name not in UNTYPED]
        context = {
            "status": status,
            "title": title,
            "text": text,
            "bar": bar,
            "typed": typed if readable or status != 404 else [],
            "readable": readable,
            "lost_files": bool(typed and request.FILES),
            "user": None,
            "messages": (),
        }
        response = render(request, "error.html", context, status=status)
    add_never_cache_headers(response)
    return response


def _typed(request: HttpRequest) -> list[tuple[str, str]]:
    """The form's fields, to be sent again. Never another site's: that would undo the CSRF check."""
    if request.method != "POST" or not sent_from_our_page(request):
        return []
    if any("password" in name for name in request.POST):
        return []
    return [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name != "csrfmiddlewaretoken"
    ]
