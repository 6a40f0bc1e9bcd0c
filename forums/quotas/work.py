"""The time that an account's heavy requests have taken in the present hour."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from http import HTTPStatus
from math import ceil

from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext as _

from forums.accounts import throttle
from forums.errors import Barred
from forums.models import User
from forums.quotas.quota import quota_of, way_to_more

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)
# Most odds are known at once, and counting those would be more work than they are.
FREE = timedelta(milliseconds=250)


def work_done(user: User) -> timedelta:
    count = throttle.counted(_key(user))
    return timedelta(milliseconds=count.count if count else 0)


def work_add(*, user: User, taken: timedelta) -> None:
    with suppress(DatabaseError):  # A full disk must not stop an export.
        throttle.add(_key(user), taken // timedelta(milliseconds=1), per=HOUR)


def require_work_left(user: User) -> None:
    count = throttle.counted(_key(user))
    if not (count and (quota := quota_of(user))):
        return
    if timedelta(milliseconds=count.count) >= quota.work_minutes * MINUTE:
        text = _(
            "Odds, the lab, uploads and rolling whole fights have used up this hour's quota of "
            "heavy work: %(limit)s min. They will be back in %(wait)s min. Until then you can "
            "play round by round, read and export."
        ) % {"limit": quota.work_minutes, "wait": ceil((count.expires - timezone.now()) / MINUTE)}
        title, status = _("The quota is full"), HTTPStatus.TOO_MANY_REQUESTS
        raise Barred(f"{text} {way_to_more(user)}", title=title, status=status)


@contextmanager
def metered(user: User) -> Iterator[None]:
    began = time.monotonic()
    try:
        yield
    finally:
        if (taken := timedelta(seconds=time.monotonic() - began)) > FREE:
            work_add(user=user, taken=taken)


def _key(user: User) -> str:
    return f"work {user.pk}"
