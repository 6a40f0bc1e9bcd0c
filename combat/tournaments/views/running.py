"""The buttons on a tournament's page. Each leads back to it."""

from collections.abc import Callable, Iterable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from combat.models import Tournament
from combat.tournaments import services
from combat.tournaments.advancing import tournament_advance
from combat.tournaments.rolling_out import tournament_roll_out
from combat.tournaments.views.lookup import managed_tournament
from combat.views.lookup import whole_number
from forums.errors import Refusal
from forums.saving import saving, saving_slowly


@require_POST
@login_required
def roll(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = managed_tournament(request, tournament_id)
    try:
        with saving_slowly(request) as save:
            services.version_check(tournament, whole_number(request.POST, "version"))
            _warn(
                request,
                tournament_roll_out(tournament=tournament, to_the_end="all" in request.POST),
            )
            return save.done(tournament)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(tournament)


@require_POST
@login_required
def make_fights(request: HttpRequest, tournament_id: str) -> HttpResponse:
    return _press(
        request, tournament_id, lambda each: _warn(request, tournament_advance(key=each.pk))
    )


@require_POST
@login_required
def withdraw(request: HttpRequest, tournament_id: str) -> HttpResponse:
    def change(tournament: Tournament) -> None:
        if number := whole_number(request.POST, "back"):
            services.seat_bring_back(tournament=tournament, number=number)
        else:
            services.seat_withdraw(tournament=tournament, number=whole_number(request.POST, "seat"))

    return _press(request, tournament_id, change)


@require_POST
@login_required
def resume(request: HttpRequest, tournament_id: str) -> HttpResponse:
    return _press(request, tournament_id, lambda each: services.tournament_resume(tournament=each))


@require_POST
@login_required
def posted(request: HttpRequest, tournament_id: str) -> HttpResponse:
    return _press(
        request, tournament_id, lambda each: services.tournament_mark_posted(tournament=each)
    )


def _press(
    request: HttpRequest, tournament_id: str, change: Callable[[Tournament], None]
) -> HttpResponse:
    """A button depends on the whole bracket that its GM saw, so an old page's is refused."""
    tournament = managed_tournament(request, tournament_id)
    try:
        with saving(request) as save:
            services.tournament_lock(tournament)
            services.version_check(tournament, whole_number(request.POST, "version"))
            change(tournament)
            return save.done(tournament)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(tournament)


def _warn(request: HttpRequest, remarks: Iterable[str]) -> None:
    for remark in remarks:
        messages.warning(request, remark)
