"""The pages that anyone may open. A GM also finds the buttons and the post there."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from combat.tournaments.display import ShownTournament
from combat.tournaments.posts import tournament_post
from combat.tournaments.progress import Progress
from combat.tournaments.services import untold_fights
from combat.tournaments.totals import with_winners
from combat.tournaments.views.lookup import public_tournament
from forums.accounts.access import is_gm, public_forum

A_PAGE = 30


@require_safe
def tournaments(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    marked = forum.tournaments.alias(runs=Q(finished_at=None, called_off=""))
    listed = with_winners(marked.order_by("-runs", "-created_at"))
    page = Paginator(listed, A_PAGE).get_page(request.GET.get("page"))
    context = {"forum": forum, "is_gm": is_gm(request, forum), "page_obj": page}
    return render(request, "tournaments/list.html", context)


@require_safe
def bracket(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = public_tournament(tournament_id)
    progress = Progress(tournament)
    context = {"forum": tournament.forum, "tournament": tournament}
    own = _for_gm(request, progress) if is_gm(request, tournament.forum) else {}
    shown = ShownTournament(progress)
    return render(request, "tournaments/bracket.html", {**context, "shown": shown, **own})


def _for_gm(request: HttpRequest, progress: Progress) -> dict[str, Any]:
    bracket, fights = progress.bracket, progress.fights
    running = [fights[each.fights[-1]] for each in bracket.matches if each.status == "running"]
    present = [] if bracket.present is None else progress.running(bracket.present)
    return {
        "is_gm": True,
        "parts": tournament_post(request, progress),
        "has_untold": untold_fights(progress.tournament).exists(),
        "can_roll": bool(present),
        "has_later_stages": bracket.present != len(bracket.stages) - 1,
        "has_begun": any(fight.round_count or fight.roll_count for fight in running),
        "lacks_fights": any(match.status == "due" for match in bracket.matches),
        "may_withdraw": {
            key for key, seat in progress.seats.items() if progress.may_withdraw(seat)
        },
    }
