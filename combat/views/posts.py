"""Posts to copy again, and the mark that a round is on the forum."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from combat.display.posts import Posts
from combat.forms.posts import PostedForm
from combat.services.rounds import round_mark_posted, round_named
from combat.views.lookup import gm_context, managed_encounter
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.saving import saving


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
def round_post(request: SignedInRequest, fight_id: str, number: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    try:
        with saving(request, encounter) as save:
            stored = get_object_or_404(encounter.log, number=number)
            initial = {"post_url": stored.post_url}
            merge = save.merge(PostedForm(initial=initial))
            form = PostedForm(merge.data, initial=initial)
            if save.may_go_on and form.is_valid():
                shown = round_named(encounter, request.POST.get("name", stored.name))
                url = None if "unmark" in request.POST else form.cleaned_data["post_url"]
                # Copying a post again leaves its link alone.
                if not (request.htmx and shown.posted):
                    marked = encounter.log.filter(pk=shown.pk)
                    round_mark_posted(encounter=encounter, rounds=marked, url=url)
                return save.done(request.path if request.htmx else encounter.gm_url)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return HttpResponseClientRefresh() if request.htmx else redirect(request.path)
    context = gm_context(
        encounter,
        title=_("The post for round %(number)s") % {"number": number},
        parts=Posts(request, encounter).resolved(stored),
        form=form,
        merge=merge,
        is_posted=stored.posted,
        hidden={"name": stored.name},
    )
    return render(request, "combat/post.html", context)
