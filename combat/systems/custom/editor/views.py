from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from combat.systems.custom.editor.answering import drawn, reply_to
from combat.systems.custom.editor.drafts import system_draft_of
from combat.systems.custom.editor.pages import page_of
from combat.systems.custom.editor.steps import step_of, system_draft_step
from forums.accounts.access import managed_forum
from forums.http import SignedInRequest


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str, uid: str = "") -> HttpResponse:
    """Every page takes edits to anything, because one sends what another left unsent."""
    forum = managed_forum(request, forum_id)
    if not forum.has_defined_system:
        return redirect("forums:rules", forum_id)
    step = step_of(request.POST)
    reply = reply_to(
        request, forum, step, lambda: system_draft_step(forum=forum, user=request.user, step=step)
    )
    if isinstance(reply, HttpResponse):
        return reply
    page = page_of(system_draft_of(forum), request.user.pk, uid)
    if page is None:
        messages.info(request, _("That is no longer in the draft."))
        front = reverse("systems:edit", args=[forum_id])
        return HttpResponseClientRedirect(front) if step.sender else redirect(front)
    return drawn(request, "systems/editor/page.html", page, step, reply)
