"""What is too large for one transaction is stored, or erased, in a forum that nobody finds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from forums.database.turns import in_turns
from forums.models import Forum, Staging
from forums.tokens import new_public_id

# No job takes so long, so its server was stopped.
ABANDONED_AFTER = timedelta(days=1)
# No more rounds, rolls and characters than this are deleted in one transaction.
FEW_ROWS = 5_000
ROWS_AT_ONCE = 100
ROLLS_AT_ONCE = 5_000


@transaction.atomic
def forum_stage(*, forum: Forum) -> None:
    forum.listed, forum.public_id = False, new_public_id()
    forum.save()
    forum.memberships.all().delete()
    forum.invitations.all().delete()
    Staging.objects.create(forum=forum)


@contextmanager
def staged(forum: Forum) -> Iterator[None]:
    """Save a new forum. It is erased afterwards, unless it was kept."""
    forum_stage(forum=forum)
    try:
        yield
    finally:
        staged_forum_erase(forum=forum)


def staged_forum_erase_soon(*, forum: Forum) -> None:
    transaction.on_commit(lambda: staged_forum_erase(forum=forum))


def staged_forum_keep(*, forum: Forum) -> None:
    Staging.objects.filter(forum=forum).delete()


def staged_forum_erase(*, forum: Forum) -> None:
    """With any that were abandoned. Call it outside a transaction."""
    due = Q(staging__forum=forum.pk) | Q(staging__began_at__lt=timezone.now() - ABANDONED_AFTER)
    with suppress(DatabaseError):  # On a full disk, they are left for next time.
        for each in Forum.objects.filter(due):
            in_turns(_erase_forum(each))


def _erase_forum(forum: Forum) -> Iterator[None]:
    # Fights and tournaments go first, because they protect their characters.
    for fight in forum.encounters.only("forum"):
        yield from _erase(fight.rolls.all(), ROLLS_AT_ONCE)
        yield from _erase(fight.rounds.all())
        yield from _erase(fight.drafts.all())
        fight.delete()
        yield
    yield from _erase(forum.check_entries.all())
    yield from _erase(forum.tournaments.all())
    yield from _erase(forum.application_set.all())
    yield from _erase(forum.character_set.all())
    yield from _erase(forum.beast_set.all())
    yield from _erase(forum.entry_set.all())
    forum.delete()


def _erase(rows: QuerySet[Any], at_once: int = ROWS_AT_ONCE) -> Iterator[None]:
    keys = rows.order_by().values("pk")
    while rows.model._base_manager.filter(pk__in=keys[:at_once]).delete()[0]:
        yield
