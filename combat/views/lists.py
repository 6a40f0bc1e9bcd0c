from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from combat.display.fight_list import STATES, fights_found, with_fighters
from combat.display.standings import ranked, standings_post, with_cups
from combat.models.selectors import uncounted_fights
from combat.recap.forms import SeasonForm
from combat.recap.periods import latest_seasons
from forums.accounts.access import is_gm, public_forum
from forums.text import one_line

A_PAGE = 30


@require_safe
def fights(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    query, state = one_line(request.GET.get("q", "")), request.GET.get("state", "")
    found = fights_found(forum, query=query, state=state)
    page = Paginator(found, A_PAGE).get_page(request.GET.get("page"))
    context = {
        "forum": forum,
        "is_gm": is_gm(request, forum),
        "page_obj": page,
        "fights": with_fighters(list(page)),
        "uncounted": uncounted_fights(forum),
        "has_fights": bool(page) or forum.encounters.exists(),
        "query": query,
        "state": state if state in STATES else "",
    }
    return render(request, "combat/list.html", context)


@require_safe
def standings(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    form = SeasonForm(request.GET, today=forum.today())
    period = form.period if form.is_valid() else None
    found = ranked(forum, period)
    page = Paginator(found.none() if form.errors else found, A_PAGE).get_page(
        request.GET.get("page")
    )
    rows, may_post = with_cups(list(page), forum, period), is_gm(request, forum)
    context = {
        "forum": forum,
        "is_gm": may_post,
        "form": form,
        "period": period,
        "seasons": latest_seasons(forum.today()),
        "page_obj": page,
        "rows": rows,
        "has_cups": any(row["cups"] for row in rows),
        "parts": standings_post(rows, forum, period) if may_post and rows else (),
    }
    return render(request, "combat/standings.html", context)
