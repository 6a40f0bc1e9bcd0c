"""The whole fight as one post."""

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.forms.small import PostedForm
from combat.posts import Posts
from combat.services.locking import locked
from combat.services.rounds import round_mark_posted
from combat.views.lookup import gm_context, managed_encounter, whole_number
from forums.http import SignedInRequest, posted


@require_http_methods(["GET", "POST"])
@login_required
def whole(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    form = PostedForm(posted(request))
    if form.is_valid():
        with locked(encounter) as fresh:
            # Not the rounds that were resolved after this page had been drawn.
            shown = fresh.log.filter(
                number__lte=whole_number(request.POST, "through") or fresh.round_count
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
