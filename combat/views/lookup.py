"""Finding a fight for a request, and locking it for a form that was drawn from one version."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import reverse

from combat.models import Encounter
from combat.services.locking import locked
from forums.database.prepared import prepared
from forums.saving import saving_until_redirect


def public_encounter(fight_id: str) -> Encounter:
    return get_object_or_404(Encounter.objects.select_related("forum"), public_id=fight_id)


def managed_encounter(request: HttpRequest, fight_id: str, *, to_lock: bool = False) -> Encounter:
    """To anyone but its forum's GMs, a fight's private pages do not exist.

    `locked` reads the row afresh, so for one `to_lock` little but the forum is read.
    """
    for encounter in (_to_lock if to_lock else _managed)(request.user.pk or 0, fight_id):
        return encounter
    raise Http404


def _of_gm(user: int, fight_id: str) -> QuerySet[Encounter]:
    fights = Encounter.objects.select_related("forum")
    return fights.filter(forum__memberships__user=user, public_id=fight_id)


_managed = prepared(_of_gm)


@prepared
def _to_lock(user: int, fight_id: str) -> QuerySet[Encounter]:
    return _of_gm(user, fight_id).only(
        "public_id", "forum", "thread_url", "round_count", "finished"
    )


def whole_number(sent: QueryDict, name: str) -> int:
    """A hidden field's number, or 0 if it holds none."""
    value = sent.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else 0


@contextmanager
def locked_for(request: HttpRequest, encounter: Encounter) -> Iterator[Encounter]:
    """A form with a key gets a receipt. One without is known as a repeat until the next change."""
    fields = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    digest = hashlib.sha256(repr((request.path, fields)).encode()).hexdigest()
    version = whole_number(request.POST, "version")
    with (
        saving_until_redirect(request),
        locked(encounter, version=version, request_digest=digest) as fresh,
    ):
        yield fresh


def require_editable(encounter: Encounter, number: int) -> None:
    """A resolved round can be corrected, and the present one entered."""
    if not 1 <= number <= encounter.last_open_round:
        raise Http404


def edit_url(encounter: Encounter, number: int) -> str:
    if number > encounter.round_count:
        return encounter.gm_url
    return reverse("combat:correct", args=[encounter.public_id, number])


def gm_context(encounter: Encounter, **more: Any) -> dict[str, Any]:
    return {"forum": encounter.forum, "is_gm": True, "encounter": encounter, **more}
