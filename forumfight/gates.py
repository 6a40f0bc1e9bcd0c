"""The middleware that holds every route to the quotas and to the host's decisions."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from http import HTTPStatus
from typing import Any

from django.contrib.auth.middleware import get_user
from django.db import DatabaseError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from forumfight import errors
from forumfight.middleware import Handler
from forums.accounts.admission import admit, admit_account
from forums.database.prepared import prepared
from forums.errors import Barred
from forums.models import Forum, User
from forums.quotas import lanes, routes, storage
from forums.quotas.work import metered, require_work_left
from forums.tokens import token_digest

RETRY_SECONDS = "5"
LINKS = {
    "/k/player/": "character_set__player_link__digest",
    "/k/application/": "application_set__token_digest",
}


class FairShares:
    """Gives an account's request a place in a lane, and counts the time of its heavy work."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with ExitStack() as held:
            vars(request)["held"] = held
            return self.get_response(request)

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        if routes.name_of(request) in routes.LIGHT:
            return None
        user, held = get_user(request), vars(request)["held"]
        request.user = user  # It has been read now, and the lazy one is slow at every later use.
        if not isinstance(user, User) or user.is_host:
            return None
        lane = lanes.long_jobs if routes.is_long_job(request) else lanes.pages
        try:
            held.enter_context(lane.place(user.pk))
        except lanes.LaneFullError:
            return _busy(request)
        if routes.is_heavy(request):
            held.enter_context(metered(user))
        return None


class Admission:
    """It stands after `RepeatedForms`, so that the form which filled a quota can be repeated."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if (forum := vars(request).get("written_forum")) and response.status_code < 400:
            storage.changed.add(forum.pk)
            # These may have added much, or freed room that is needed. The rest wait their turn.
            is_urgent = forum.was_full or routes.is_long_job(request)
            if is_urgent and response.status_code == 302 and request.user.is_authenticated:
                with suppress(DatabaseError):  # The work itself is done.
                    storage.forum_measure(forum=forum)
        return response

    def process_view(
        self, request: HttpRequest, view: Any, _arguments: Any, named: dict[str, str]
    ) -> HttpResponse | None:
        try:
            if not getattr(view, "admits_itself", False) and (forum := _forum_of(request, named)):
                admit(request, forum)
            if routes.name_of(request) not in routes.LIGHT and isinstance(request.user, User):
                admit_account(request, request.user)
                if routes.is_heavy(request) and routes.name_of(request) not in routes.EXPORTS:
                    require_work_left(request.user)
        except Barred as barred:
            is_unasked = (
                "HX-Request" in request.headers and routes.name_of(request) in routes.UNASKED
            )
            if is_unasked and barred.status == HTTPStatus.TOO_MANY_REQUESTS:
                return HttpResponse(format_html('<p class="form-text">{}</p>', str(barred)))
            return errors.barred(request, barred)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.barred(request, error) if isinstance(error, Barred) else None


def _busy(request: HttpRequest) -> HttpResponse:
    text = _("The server is still working on earlier requests. Try again in a few seconds.")
    busy = Barred(text, title=_("One moment"), status=HTTPStatus.SERVICE_UNAVAILABLE)
    response = errors.barred(request, busy)
    response["Retry-After"] = RETRY_SECONDS
    if request.method == "GET":
        response["Refresh"] = RETRY_SECONDS
    return response


def _forum_of(request: HttpRequest, named: dict[str, str]) -> Forum | None:
    """The one that the address belongs to."""
    keys = [(_lookups()[name], value) for name, value in named.items() if name in _lookups()]
    for prefix, lookup in LINKS.items():
        if request.path_info.startswith(prefix):
            keys.insert(0, (lookup, token_digest(named["token"])))
    for lookup, value in keys[:1]:
        return next(iter(_finder(lookup)(value)), None)
    return None


@cache
def _lookups() -> dict[str, str]:
    """In an address, `character_id` is the public id of a `Character`, and so on."""
    found = {"forum_id": "public_id", "fight_id": "encounters__public_id"}
    for link in Forum._meta.related_objects:
        if hasattr(link.related_model, "public_id"):
            found[f"{link.field.model._meta.model_name}_id"] = f"{link.name}__public_id"
    return found


@cache
def _finder(lookup: str) -> Callable[[str], list[Forum]]:
    @prepared
    def find(value: str) -> QuerySet[Forum]:
        return Forum.objects.filter(**{lookup: value}).only("private", "suspension", "was_full")

    return find
