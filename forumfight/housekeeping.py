"""What a running server does between requests: it measures forums, and erases ended trials."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.db.models import F, Q
from django.utils import timezone

from forums.database.turns import give_way
from forums.models import Forum
from forums.quotas import storage
from forums.services.leaving import ended_trials_erase

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_ROUNDS = 20
# Which forums have changed is forgotten when a server stops, so all are measured now and then.
MEASURED_EVERY = timedelta(days=1)
OVERDUE_AT_ONCE = 10


def keep_house() -> None:
    ended_trials_erase()
    old = Q(measured_at=None) | Q(measured_at__lt=timezone.now() - MEASURED_EVERY)
    overdue = Forum.objects.filter(old, staging=None).order_by(
        F("measured_at").asc(nulls_first=True)
    )
    for key in {*storage.changed.copy(), *overdue.values_list("pk", flat=True)[:OVERDUE_AT_ONCE]}:
        storage.forum_measure(forum=Forum(pk=key))
        give_way()


@contextmanager
def keeping_house() -> Iterator[None]:
    stopped = threading.Event()
    threading.Thread(target=_go_round, args=[stopped], name="housekeeping", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _go_round(stopped: threading.Event) -> None:
    while not stopped.wait(SECONDS_BETWEEN_ROUNDS):
        try:
            keep_house()
        except Exception:  # Whatever it was, the next round must still be tried.
            logger.exception("The housekeeping failed.")
        finally:
            connection.close()
