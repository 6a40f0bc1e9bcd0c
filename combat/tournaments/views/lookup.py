from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from combat.models import Tournament
from forums.models import Forum


def public_tournament(tournament_id: str) -> Tournament:
    return get_object_or_404(_all(), public_id=tournament_id)


def managed_tournament(request: HttpRequest, tournament_id: str) -> Tournament:
    own = _all().filter(forum__in=Forum.objects.run_by(request.user))
    return get_object_or_404(own, public_id=tournament_id)


def _all() -> QuerySet[Tournament]:
    return Tournament.objects.select_related("forum")
