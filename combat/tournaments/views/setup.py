"""Starting a tournament, changing its title and prizes, and calling it off."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.tournaments import services
from combat.tournaments.forms import CallOffForm, NewTournamentForm, PairsForm, PrizeForm, TitleForm
from combat.tournaments.prizes import PLACES, Prize, prizes_of
from combat.tournaments.views.lookup import managed_tournament
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, posted
from forums.models import Forum
from forums.saving import saving


@require_http_methods(["GET", "POST"])
@login_required
def new(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form, pairs = NewTournamentForm(forum, posted(request)), None
    prizes = _prize_forms(forum, posted(request), {})
    if all(each.is_valid() for each in (form, *prizes)):
        characters, kind = list(form.cleaned_data["fighters"]), form.cleaned_data["kind"]
        if form.cleaned_data["draw"] == "hand":
            pairs = PairsForm(characters, kind, request.POST)
        try:
            if pairs is None or pairs.is_valid():
                with saving(request) as save:
                    tournament = services.tournament_create(
                        forum=forum,
                        title=form.cleaned_data["title"],
                        kind=kind,
                        characters=characters,
                        author=request.user.get_username(),
                        prizes=_prizes(prizes),
                        by_hand=pairs.slots() if pairs else (),
                    )
                    return save.done(tournament)
        except Refusal as refusal:
            form.add_error(None, refusal.cause)
    context = {"forum": forum, "is_gm": True, "form": form, "pairs": pairs, "prizes": prizes}
    return render(request, "tournaments/new.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, tournament_id: str) -> HttpResponse:
    tournament = managed_tournament(request, tournament_id)
    forum = tournament.forum
    with saving(request) as save:
        if save.is_asked:
            services.tournament_lock(tournament)
        stored, titled = prizes_of(tournament), {"title": tournament.title}
        merge = save.merge(TitleForm(initial=titled), *_prize_forms(forum, None, stored))
        form, prizes = (
            TitleForm(merge.data, initial=titled),
            _prize_forms(forum, merge.data, stored),
        )
        if save.may_go_on and all(each.is_valid() for each in (form, *prizes)):
            services.tournament_describe(
                tournament=tournament,
                title=form.cleaned_data["title"],
                prizes=_prizes(prizes),
                author=request.user.get_username(),
            )
            return save.done(tournament)
    context = {"forum": forum, "is_gm": True, "tournament": tournament, "merge": merge}
    return render(request, "tournaments/edit.html", {**context, "form": form, "prizes": prizes})


@require_http_methods(["GET", "POST"])
@login_required
def call_off(request: SignedInRequest, tournament_id: str) -> HttpResponse:
    tournament = managed_tournament(request, tournament_id)
    form, forum = CallOffForm(posted(request)), tournament.forum
    if form.is_valid():
        with saving(request) as save:
            services.tournament_lock(tournament)
            reason = form.cleaned_data["reason"]
            if not services.tournament_call_off(tournament=tournament, reason=reason):
                return save.done(tournament)
            news = _("Nothing was on record yet, so the tournament is deleted.")
            return save.done("tournaments:list", forum.public_id, say=news)
    context = {"forum": forum, "is_gm": True, "tournament": tournament, "form": form}
    return render(request, "tournaments/call_off.html", context)


def _prize_forms(forum: Forum, data: Any, stored: Mapping[int, Prize]) -> list[PrizeForm]:
    return [PrizeForm(forum, place, data, stored.get(place)) for place in PLACES]


def _prizes(forms: Sequence[PrizeForm]) -> list[Prize]:
    return [prize for form in forms if (prize := form.prize())]
