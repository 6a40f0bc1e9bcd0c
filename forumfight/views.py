"""The addresses that machines ask: a monitor, a crawler, a phone, a page about to send a form."""

import logging

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from forums.http import PRIVATE_PREFIX
from forums.models import User

logger = logging.getLogger(__name__)

PAPER = "#f6efe1"  # as in theme.css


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


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """What a phone needs to put the site on its home screen."""
    icons = [
        {
            "src": static(f"icons/{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": purpose,
        }
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    about = {
        "name": "Forumfight",
        "description": _("Dice fights for forum role-play"),
        "lang": get_language(),
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": icons,
    }
    return JsonResponse(about, content_type="application/manifest+json")
