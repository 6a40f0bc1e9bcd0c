"""What the pages of the editor share: taking a posted step, and drawing the answer."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from combat.systems.custom.editor.changing import Step
from combat.systems.custom.editor.presses import Reply
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.models import Forum
from forums.saving import saving


def reply_to(
    request: SignedInRequest, forum: Forum, step: Step, take: Callable[[], Reply]
) -> Reply | HttpResponse:
    """`take` runs under the forum's lock. A response comes back if no page is to be drawn."""
    reply = Reply()
    with saving(request, forum) as save:
        if save.may_go_on:
            try:
                reply = take()
            except Refusal as too_large:
                plain = "text/plain; charset=utf-8"
                return HttpResponse(str(too_large), status=413, content_type=plain)
            is_told = step.sender or reply.is_refusal
            onward = save.done(request.path, say="" if is_told else reply.text)
            if not is_told:
                return onward
    return reply


def drawn(
    request: SignedInRequest, template: str, page: dict[str, Any], step: Step, reply: Reply
) -> HttpResponse:
    """The page's script gets only the form."""
    template = "systems/editor/_form.html" if step.sender else template
    return render(request, template, page | {"reply": reply, "is_answer": bool(step.sender)})
