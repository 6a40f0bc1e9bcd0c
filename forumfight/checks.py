from typing import Any

from django.conf import settings
from django.core import checks


def public_address(**kwargs: Any) -> list[checks.CheckMessage]:
    """Django's own warnings name settings that an operator here never sets by hand."""
    found: list[checks.CheckMessage] = []
    if not settings.PUBLIC_URL.startswith("https:"):
        found.append(
            checks.Warning(
                "FORUMFIGHT_URL is not an https address.",
                hint="Set it to the public address, like https://fights.example.org. "
                "That also turns on secure cookies, HSTS and the redirect to HTTPS.",
                id="forumfight.W001",
            )
        )
    if settings.DEBUG:
        found.append(
            checks.Warning(
                "FORUMFIGHT_DEBUG is on, which shows tracebacks to visitors.", id="forumfight.W002"
            )
        )
    return found
