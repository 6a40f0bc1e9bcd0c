"""Rate limits, counted in the database so that every process sees the same numbers."""

import ipaddress
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from forums.models import Throttle
from forums.tokens import token_digest


def allow(key: str, *, limit: int, per: timedelta) -> bool:
    """Count one try. Refused tries do not prolong the period, so it always ends."""
    now, digest = timezone.now(), token_digest(key)
    Throttle.objects.filter(expires__lte=now).delete()
    with transaction.atomic():
        Throttle.objects.get_or_create(key=digest, defaults={"expires": now + per})
        return bool(
            Throttle.objects.filter(key=digest, count__lt=limit).update(count=F("count") + 1)
        )


def add(key: str, amount: int, *, per: timedelta) -> None:
    """Count what is known only afterwards, such as the time that a job took."""
    now, digest = timezone.now(), token_digest(key)
    with transaction.atomic():
        Throttle.objects.filter(key=digest, expires__lte=now).delete()
        Throttle.objects.get_or_create(key=digest, defaults={"expires": now + per})
        Throttle.objects.filter(key=digest).update(count=F("count") + amount)


def counted(key: str) -> Throttle | None:
    return Throttle.objects.filter(key=token_digest(key), expires__gt=timezone.now()).first()


def forget(key: str) -> None:
    Throttle.objects.filter(key=token_digest(key)).delete()


def client_address(request: HttpRequest) -> str:
    """Who is asking. The server has already believed the trusted proxy's header, and no other."""
    remote: str = request.META.get("REMOTE_ADDR", "")
    # Waitress takes the end of a forwarded "::ffff:203.0.113.5" for a port.
    if "." in (rest := str(request.META.get("REMOTE_PORT", ""))):
        remote = f"{remote}:{rest}"
    try:
        address = ipaddress.IPv6Address(remote)
    except ValueError:
        return remote
    # One IPv6 subscriber holds a whole /64.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
