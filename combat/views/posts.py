"""Posts to copy again, and the mark that a round is on the forum."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from combat.forms.small import PostedForm
from combat.posts import Posts
from combat.services.locking import locked
from combat.services.rounds import round_mark_posted
from combat.views.lookup import gm_context, managed_encounter
from forums.http import SignedInRequest, posted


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
            round_mark_posted(
                encounter=fresh,
                rounds=fresh.log.filter(posted=False),
                url=form.cleaned_data["post_url"],
            )
        return redirect("combat:inbox" if "from_inbox" in request.POST else encounter.desk_url)
    parts = Posts(request, encounter).whole()
    context = gm_context(encounter, title=_("The whole fight in one post"), parts=parts, form=form)
    return render(request, "combat/post.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def round_post(request: SignedInRequest, fight_id: str, number: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    stored = get_object_or_404(encounter.log, number=number)
    form = PostedForm(posted(request), initial={"post_url": stored.post_url})
    if form.is_valid():
        url = None if "unmark" in request.POST else form.cleaned_data["post_url"]
        with locked(encounter) as fresh:
            round_mark_posted(encounter=fresh, rounds=fresh.log.filter(number=number), url=url)
        return redirect(encounter.desk_url)
    context = gm_context(
        encounter,
        title=_("The post for round %(number)s") % {"number": number},
        parts=Posts(request, encounter).resolved(stored),
        form=form,
        is_posted=stored.posted,
    )
    return render(request, "combat/post.html", context)
