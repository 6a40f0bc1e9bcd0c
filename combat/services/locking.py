"""Every write to a fight happens inside `locked`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from combat.models import Encounter
from forums.errors import Stale


class Repeat(Stale):
    """The very request that made the present version has come again."""


def moved_on() -> Stale:
    return Stale(_("The fight has moved on since this page was opened, so nothing was changed."))


@contextmanager
def locked(
    encounter: Encounter, *, version: int | None = None, request_digest: str = ""
) -> Iterator[Encounter]:
    """Yield a fresh copy that nobody else can change until the block ends."""
    with transaction.atomic():
        fresh = Encounter.objects.select_for_update().get(pk=encounter.pk)
        fresh.forum = encounter.forum
        if version is not None and version != fresh.version:
            if request_digest and request_digest == fresh.last_request:
                raise Repeat(_("This has already been done."))
            raise moved_on()
        fresh.last_request = request_digest
        yield fresh


def encounter_announce(*, encounter: Encounter) -> None:
    """Tell the pages that follow this fight to catch up."""
    encounter.revision += 1
    encounter.save(update_fields=["revision", "roll_count"])


def encounter_advance(*, encounter: Encounter) -> None:
    """Save as a new version, after a change that must not happen twice."""
    encounter.version += 1
    encounter.revision += 1
    encounter.save()
