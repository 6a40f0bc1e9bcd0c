import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from django.apps import apps
from django.conf import settings
from django.core.exceptions import PermissionDenied, TooManyFieldsSent
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import resolve_url
from django.utils.cache import patch_vary_headers
from django.utils.datastructures import MultiValueDict

from forumfight import errors
from forums.http import PRIVATE_PREFIX

Handler = Callable[[HttpRequest], HttpResponse]

LONG_FORM = 64 * 1024
# A piece ends just before a percent sign, so no escape is cut in two.
_PIECE = re.compile(rb".{1,8192}[^%]*", re.DOTALL)


def private_links(get_response: Handler) -> Handler:
    """Keep an address that is itself a secret out of caches, search engines and referrers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.path.startswith(PRIVATE_PREFIX):
            response["Cache-Control"] = "private, no-store"
            response["X-Robots-Tag"] = "noindex, nofollow"
            # Under "no-referrer" a browser sends "Origin: null", and the page's own forms fail.
            response["Referrer-Policy"] = "strict-origin"
        return response

    return middleware


def fragments_vary(get_response: Handler) -> Handler:
    """One address serves a page and its fragment, and a cache must not mix them up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def expired_sign_in(get_response: Handler) -> Handler:
    """A redirect to the sign-in page would drop a form, or be swapped into the middle of a page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 302:
            return response
        to_sign_in = response["Location"].startswith(f"{resolve_url(settings.LOGIN_URL)}?next=")
        from_form = request.method == "POST" and errors.sent_from_our_page(request)
        if to_sign_in and (from_form or "HX-Request" in request.headers):
            return errors.signed_out(request)
        return response

    return middleware


def wrong_method(get_response: Handler) -> Handler:
    """A restored tab may open a form's address, and Django's own answer is a blank page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or request.method != "GET":
            return response
        page = errors.wrong_method(request)
        page["Allow"] = response.get("Allow", "POST")
        return page

    return middleware


class DeletedMeanwhile:
    """A view that fails because the subject of its address has just been deleted answers 404."""

    SUBJECTS = {
        "forum_id": "forums.Forum",
        "fight_id": "combat.Encounter",
        "tournament_id": "combat.Tournament",
        "character_id": "characters.Character",
        "application_id": "characters.Application",
        "entry_id": "characters.Entry",
        "beast_id": "characters.Beast",
    }

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Http404 | PermissionDenied) or not request.resolver_match:
            return None
        with suppress(DatabaseError):  # The database may be the very thing that failed.
            for name, public_id in request.resolver_match.kwargs.items():
                model = apps.get_model(self.SUBJECTS[name]) if name in self.SUBJECTS else None
                if model and not model.objects.filter(public_id=public_id).exists():
                    return errors.not_found(request, error)
        return None


def long_forms(get_response: Handler) -> Handler:
    """Decode a long form in pieces. Python's own way takes 75 times its size for Russian text."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_form = request.content_type == "application/x-www-form-urlencoded"
        if request.method == "POST" and is_form and len(request.body) > LONG_FORM:
            pairs = request.body.split(b"&", settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
            if len(pairs) > settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:
                raise TooManyFieldsSent
            fields = QueryDict(mutable=True)
            for pair in filter(None, pairs):
                name, _equals, value = pair.partition(b"=")
                fields.appendlist(_unquoted(name), _unquoted(value))
            # Without `_files`, the first look at request.FILES would decode it all again.
            vars(request).update(_post=fields, _files=MultiValueDict())
        return get_response(request)

    return middleware


def _unquoted(quoted: bytes) -> str:
    pieces = _PIECE.findall(quoted.replace(b"+", b" "))
    return b"".join(map(unquote_to_bytes, pieces)).decode(errors="replace")
