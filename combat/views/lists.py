from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from combat.models.selectors import with_tally
from forums.accounts.access import is_gm, public_forum

A_PAGE = 30


@require_safe
def fights(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    listed = forum.encounters.order_by("finished", "-moved_at").values(
        "public_id", "title", "finished", "round_count", "moved_at"
    )
    page = Paginator(listed, A_PAGE).get_page(request.GET.get("page"))
    context = {"forum": forum, "is_gm": is_gm(request, forum), "page_obj": page}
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
