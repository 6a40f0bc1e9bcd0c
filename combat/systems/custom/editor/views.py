from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from combat.systems.custom.editor.drafts import system_draft_of
from combat.systems.custom.editor.pages import page_of
from combat.systems.custom.editor.presses import Reply
from combat.systems.custom.editor.steps import step_of, system_draft_step
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.saving import saving


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str, uid: str = "") -> HttpResponse:
    """Every page takes edits to anything, because one sends what another left unsent."""
    forum = managed_forum(request, forum_id)
    if not forum.has_defined_system:
        return redirect("forums:rules", forum_id)
    reply, step = Reply(), step_of(request.POST)
    with saving(request, forum) as save:
        if save.may_go_on:
            try:
                reply = system_draft_step(forum=forum, user=request.user, step=step)
            except Refusal as refusal:
                return too_large(refusal)
            is_told = step.sender or reply.is_refusal
            onward = save.done(request.path, say="" if is_told else reply.text)
            if not is_told:
                return onward
    page = page_of(system_draft_of(forum), request.user.pk, uid)
    if page is None:
        messages.info(request, _("That is no longer in the draft."))
        front = reverse("systems:edit", args=[forum_id])
        return HttpResponseClientRedirect(front) if step.sender else redirect(front)
    template = "systems/editor/_form.html" if step.sender else "systems/editor/page.html"
    return render(request, template, page | {"reply": reply, "is_answer": bool(step.sender)})


def too_large(refusal: Refusal) -> HttpResponse:
    return HttpResponse(str(refusal), status=413, content_type="text/plain; charset=utf-8")
