"""The page after sign-in: everything that waits, in every forum of this GM's."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Exists, Max, Min, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.models import Application
from combat.drafting.readiness import Wait
from combat.models import Encounter, Round
from combat.services.players import readiness_of_each
from forums.http import SignedInRequest
from forums.models import Forum

MOST_UNPOSTED = 50


@dataclass(frozen=True)
class Running:
    encounter: Encounter
    wait: Wait

    @property
    def is_fresh(self) -> bool:
        return timezone.now() - self.encounter.moved_at < timedelta(minutes=1)


@require_safe
@login_required
@never_cache
def inbox(request: SignedInRequest) -> HttpResponse:
    forums = list(Forum.objects.run_by(request.user).order_by("pk"))
    if not forums:
        return redirect("forums:new")
    fights = Encounter.objects.filter(forum__in=forums, finished=False).select_related("forum")
    all_readiness = sorted(
        readiness_of_each(fights.order_by("moved_at")),
        key=lambda readiness: not readiness.is_overdue,
    )
    running = [Running(readiness.encounter, readiness.wait) for readiness in all_readiness]
    applications = (
        Application.objects.filter(forum__in=forums, status=Application.Status.WAITING)
        .values("forum__public_id", "forum__name")
        .annotate(waiting=Count("pk"))
        .order_by("forum__name")
    )
    context = {
        "forums": forums,
        "for_me": [each for each in running if each.wait.for_gm],
        "for_players": [each for each in running if not each.wait.for_gm],
        "unposted": _unposted(forums),
        "applications": applications,
    }
    return render(request, "combat/inbox.html", context)


def _unposted(forums: list[Forum]) -> QuerySet[Round, Any]:
    """The fights are chosen first: a GM who never marks a post has years of such rounds."""
    rounds = Round.objects.filter(posted=False, superseded_by=None)
    fights = Encounter.objects.filter(
        Exists(rounds.filter(encounter=OuterRef("pk"))), forum__in=forums
    )
    return (
        rounds.filter(encounter__in=fights.order_by("-moved_at")[:MOST_UNPOSTED])
        .values("encounter__public_id", "encounter__title", "encounter__forum__name")
        .annotate(
            rounds=Count("pk"), first=Min("number"), last=Max("number"), since=Min("created_at")
        )
        .order_by("-since")
    )
