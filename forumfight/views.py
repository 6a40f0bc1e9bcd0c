"""The addresses that machines ask: a monitor, a crawler, and a page about to send a form."""

import logging

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from forums.http import PRIVATE_PREFIX
from forums.models import User

logger = logging.getLogger(__name__)


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        User.objects.exists()
    except DatabaseError as error:
        logger.error("The database does not answer: %s", error)
        return HttpResponse("the database does not answer\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@require_safe
@never_cache
@ensure_csrf_cookie
def session(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"signedIn": request.user.is_authenticated})


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(f"User-agent: *\nDisallow: {PRIVATE_PREFIX}\n", "text/plain")
