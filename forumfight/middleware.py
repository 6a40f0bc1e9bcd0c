from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.cache import patch_vary_headers

from forumfight import errors
from forums.http import PRIVATE_PREFIX

Handler = Callable[[HttpRequest], HttpResponse]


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
