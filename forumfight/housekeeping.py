"""What a running server does between requests: it measures forums, and erases ended trials."""

from contextlib import AbstractContextManager
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from forumfight.background import repeating
from forums.database.turns import give_way
from forums.models import Forum
from forums.quotas import storage
from forums.services.leaving import ended_trials_erase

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


def keeping_house() -> AbstractContextManager[None]:
    return repeating(
        keep_house,
        name="housekeeping",
        pause=SECONDS_BETWEEN_ROUNDS,
        pause_after_failure=SECONDS_BETWEEN_ROUNDS,
        failure="The housekeeping failed.",
    )
