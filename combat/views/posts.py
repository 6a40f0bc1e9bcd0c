"""Posts to copy again, and the mark that a round is on the forum."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from combat.forms.small import PostedForm
from combat.posts import Posts
from combat.services.locking import locked
from combat.services.rounds import round_mark_posted, round_named
from combat.views.lookup import gm_context, managed_encounter, whole_number
from forums.errors import Refusal
from forums.http import SignedInRequest, posted
from forums.limits import MAX_ROUNDS


@require_GET
@login_required
def opening(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    parts = Posts(request, encounter).opening()
    return render(
        request, "combat/post.html", gm_context(encounter, title=_("The opening post"), parts=parts)
    )


@require_http_methods(["GET", "POST"])
@login_required
def whole(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    form = PostedForm(posted(request))
    if form.is_valid():
        with locked(encounter) as fresh:
            # Not the rounds that were resolved after this page had been drawn.
            shown = fresh.log.filter(
                number__lte=whole_number(request.POST, "through") or MAX_ROUNDS
            )
            since = whole_number(request.POST, "since")
            if "unmark" in request.POST:
                marked, url = shown.filter(number__gte=since, post_url=""), None
            else:
                url = form.cleaned_data["post_url"]
                added = Q(number__gte=since, post_url="") if "since" in request.POST else Q()
                marked = shown.filter(Q(posted=False) | added)
            round_mark_posted(encounter=fresh, rounds=marked, url=url)
        if request.htmx:
            return redirect(f"{request.path}?since={since}")
        return redirect("combat:inbox" if "from_inbox" in request.POST else encounter.desk_url)
    unposted = encounter.log.filter(posted=False).values_list("number", flat=True).first()
    since = unposted or whole_number(request.GET, "since")
    context = gm_context(
        encounter,
        title=_("The whole fight in one post"),
        parts=Posts(request, encounter).whole(),
        form=form if since else None,
        is_posted=not unposted,
        hidden={"since": since, "through": encounter.round_count},
    )
    return render(request, "combat/post.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def round_post(request: SignedInRequest, fight_id: str, number: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    stored = get_object_or_404(encounter.log, number=number)
    form = PostedForm(posted(request), initial={"post_url": stored.post_url})
    if form.is_valid():
        url = None if "unmark" in request.POST else form.cleaned_data["post_url"]
        try:
            with locked(encounter) as fresh:
                shown = round_named(fresh, request.POST.get("name", stored.name))
                # Copying a post again leaves its link alone.
                if not (request.htmx and shown.posted):
                    marked = fresh.log.filter(pk=shown.pk)
                    round_mark_posted(encounter=fresh, rounds=marked, url=url)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return HttpResponseClientRefresh() if request.htmx else redirect(request.path)
        return redirect(request.path if request.htmx else encounter.desk_url)
    context = gm_context(
        encounter,
        title=_("The post for round %(number)s") % {"number": number},
        parts=Posts(request, encounter).resolved(stored),
        form=form,
        is_posted=stored.posted,
        hidden={"name": stored.name},
    )
    return render(request, "combat/post.html", context)
