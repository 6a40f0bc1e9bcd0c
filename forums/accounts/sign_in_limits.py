"""Limits on guessing passwords that a stranger cannot turn into a lock-out.

Tries are counted for a name at an address, for the address, and for the name. Only the last can
be used up by somebody else, and a browser that has signed in under that name before is let past
it, with a count of its own.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from forums.accounts import throttle
from forums.models.accounts import name_digest
from forums.tokens import new_token

PERIOD = timedelta(minutes=15)
TRIES_AT_A_NAME = 8
TRIES_FROM_AN_ADDRESS = 40
TRIES_FROM_EVERYWHERE = 60
COOKIE = "known_browser"


def allow_try(request: HttpRequest, username: str) -> bool:
    counts = _counts(request, username)
    return all(throttle.allow(key, limit=limit, per=PERIOD) for key, limit in counts)


def forget_tries(request: HttpRequest, username: str) -> None:
    own_count, _limit = _counts(request, username)[0]
    throttle.forget(own_count)


def remember_browser(response: HttpResponse, username: str) -> None:
    response.set_signed_cookie(
        COOKIE,
        new_token(),
        salt=name_digest(username),
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _counts(request: HttpRequest, username: str) -> list[tuple[str, int]]:
    name, address = name_digest(username), throttle.client_address(request)
    if browser := request.get_signed_cookie(COOKIE, default=None, salt=name):
        return [(f"sign-in browser {browser}", TRIES_AT_A_NAME)]
    return [
        (f"sign-in name {name} at {address}", TRIES_AT_A_NAME),
        (f"sign-in address {address}", TRIES_FROM_AN_ADDRESS),
        (f"sign-in name {name}", TRIES_FROM_EVERYWHERE),
    ]
