"""Every write to a fight happens inside `locked`."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from combat.models import Encounter
from forums.database.prepared import prepared, update
from forums.errors import Refusal, Stale


class Repeat(Stale):
    """The very request that made the present version has come again."""


def moved_on() -> Stale:
    return Stale(_("The fight has moved on since this page was opened, so nothing was changed."))


def round_changed() -> Refusal:
    return Refusal(_("The round has changed since you saw it. Look it over, and press again."))


@contextmanager
def locked(
    encounter: Encounter, *, version: int | None = None, request_digest: str = ""
) -> Iterator[Encounter]:
    """Yield a fresh copy that nobody else can change until the block ends."""
    with transaction.atomic():
        if not (found := _for_update(encounter.pk)):
            raise Encounter.DoesNotExist
        [fresh] = found
        fresh.forum = encounter.forum
        if version is not None and version != fresh.version:
            if request_digest and request_digest == fresh.last_request:
                raise Repeat(_("This has already been done."))
            raise moved_on()
        fresh.last_request = request_digest
        yield fresh


@prepared
def _for_update(encounter: int) -> QuerySet[Encounter]:
    return Encounter.objects.select_for_update().filter(pk=encounter)


def encounter_announce(*, encounter: Encounter) -> None:
    """Tell the pages that follow this fight to catch up."""
    encounter.revision += 1
    update(encounter, "revision", "roll_count")


def encounter_advance(*, encounter: Encounter, only: Collection[str] = ()) -> None:
    """Save as a new version, after a change that must not happen twice.

    `only` names the fields that have changed, where writing them all is worth avoiding.
    """
    encounter.version += 1
    encounter.revision += 1
    if only:
        update(encounter, "version", "revision", "last_request", "roll_count", *only)
    else:
        encounter.save()
