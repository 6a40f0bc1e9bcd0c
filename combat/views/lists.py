from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from combat.display.fight_list import STATES, fights_found, with_fighters
from combat.models.selectors import with_tally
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
        "has_fights": bool(page) or forum.encounters.exists(),
        "query": query,
        "state": state if state in STATES else "",
    }
    return render(request, "combat/list.html", context)


@require_safe
def standings(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    tallied = with_tally(forum.character_set.filter(hidden=False)).exclude(won=0, lost=0, drawn=0)
    ranked = tallied.order_by("-won", "lost", "pk").values(
        "public_id", "name", "won", "lost", "drawn"
    )
    page = Paginator(ranked, A_PAGE).get_page(request.GET.get("page"))
    context = {"forum": forum, "is_gm": is_gm(request, forum), "page_obj": page}
    return render(request, "combat/standings.html", context)
