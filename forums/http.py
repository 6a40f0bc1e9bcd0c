from django.conf import settings
from django.http import HttpRequest, QueryDict
from django_htmx.middleware import HtmxDetails

from forums.markup.local_links import is_local
from forums.models import User

# Every address that is itself a secret starts so. Logs and caches leave these alone.
PRIVATE_PREFIX = "/k/"


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails


class SignedInRequest(HtmxRequest):
    """The request of a view behind `login_required`."""

    user: User


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. Unlike `request.POST or None`, it binds an empty POST."""
    return request.POST if request.method == "POST" else None


def absolute_url(request: HttpRequest, path: str) -> str:
    """A link for other people: under the server's public address, where it has one."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def is_at_home(request: HttpRequest) -> bool:
    """The server has no public address, and was opened on one that players cannot reach."""
    return not settings.PUBLIC_URL and is_local(request.build_absolute_uri("/"))


def heeds_warnings(request: HttpRequest) -> bool:
    """Before a download, a person is told what is wrong with it. A program gets its file."""
    return "text/html" in request.headers.get("Accept", "") and "anyway" not in request.GET
