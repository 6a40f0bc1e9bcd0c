"""The whole fight as one post, or as one for each stretch of a long fight."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.display.posts import Posts
from combat.forms.posts import PostedForm
from combat.models import Encounter
from combat.services.locking import locked
from combat.services.rounds import round_mark_posted
from combat.views.lookup import gm_context, managed_encounter, whole_number
from forums.http import SignedInRequest, posted
from forums.saving import saving_until_redirect

ROUNDS_A_PAGE = 200
MOST_A_PAGE = 1_000  # rounds times fighters


@require_http_methods(["GET", "POST"])
@login_required
def whole(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    form = PostedForm(posted(request))
    page = _pages(encounter).get_page(request.POST.get("page") or request.GET.get("page"))
    if form.is_valid():
        since = whole_number(request.POST, "since")
        with saving_until_redirect(request), locked(encounter) as fresh:
            # Not the rounds of other pages, nor those resolved after this one had been drawn.
            shown = fresh.log.filter(
                number__gte=whole_number(request.POST, "first"),
                number__lte=whole_number(request.POST, "through") or fresh.round_count,
            )
            if "unmark" in request.POST:
                marked, url = shown.filter(number__gte=since, post_url=""), None
            else:
                url = form.cleaned_data["post_url"]
                added = Q(number__gte=since, post_url="") if "since" in request.POST else Q()
                marked = shown.filter(Q(posted=False) | added)
            round_mark_posted(encounter=fresh, rounds=marked, url=url)
        if request.htmx:
            return redirect(f"{request.path}?page={page.number}&since={since}")
        if page.has_next() and "first" in request.POST and "unmark" not in request.POST:
            return redirect(f"{request.path}?page={page.next_page_number()}")
        return redirect("combat:inbox" if "from_inbox" in request.POST else encounter.gm_url)
    first, through = max(page.start_index(), 1), page.end_index()
    waiting = encounter.log.filter(posted=False, number__range=(first, through))
    unposted = waiting.values_list("number", flat=True).first()
    since = unposted or whole_number(request.GET, "since")
    context = gm_context(
        encounter,
        title=_title(page),
        page=page,
        parts=Posts(request, encounter).whole(range(first, through + 1)),
        form=form if since else None,
        is_posted=not unposted,
        hidden={"since": since, "first": first, "through": through, "page": page.number},
    )
    return render(request, "combat/whole_post.html", context)


def _title(page: "Page[int]") -> str:
    if not page.has_other_pages():
        return _("The whole fight in one post")
    return _("The whole fight: rounds %(first)s–%(last)s of %(total)s") % {
        "first": page.start_index(),
        "last": page.end_index(),
        "total": page.paginator.count,
    }


def _pages(encounter: Encounter) -> "Paginator[int]":
    size = min(ROUNDS_A_PAGE, MOST_A_PAGE // len(encounter.state["fighters"]))
    return Paginator(range(1, encounter.round_count + 1), size)
