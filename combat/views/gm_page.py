"""The encounter page, on which the present round is entered and an earlier one corrected."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from combat.drafting.preview import RoundPreview
from combat.models import Encounter
from combat.services.drafts import draft_of
from combat.services.locking import Repeat, locked
from combat.services.rolling_out import roll_out_rest
from combat.services.rounds import round_named
from combat.services.steps import Reply, Step, has_come, step_conclude, step_take
from combat.threads.asking import ask_forum
from combat.threads.waiting import Waiting
from combat.views.gm_page_context import form_context, just_resolved, page_context, paste_context
from combat.views.lookup import locked_for, managed_encounter, require_editable
from combat.views.round_actions import MARKING, RESOLVING, TAKING, enter
from combat.views.round_input import RoundInput
from forums.accounts.admission import admit, admits_itself
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.stack import roomy


class Copied(NamedTuple):
    number: int
    name: str


@admits_itself
@require_http_methods(["GET", "POST"])
@login_required
@never_cache
@roomy
def gm_page(request: SignedInRequest, fight_id: str, number: int | None = None) -> HttpResponse:
    encounter = managed_encounter(request, fight_id, to_lock=request.method == "POST")
    admit(request, encounter.forum)
    if request.method == "GET":
        if number is not None:
            require_editable(encounter, number)
        return _page(request, encounter, number)
    given = RoundInput(request.POST, encounter)
    if given.action == "read_thread" and number is None and _is_current(given, encounter):
        given.forum_answer = ask_forum(encounter, request.user)
    if given.step:
        return _answer_step(request, encounter, number, given, given.step)
    return _answer_form(request, encounter, number, given)


def _is_current(given: RoundInput, encounter: Encounter) -> bool:
    """Neither an old tab's request nor a repeat, for which the forum is not troubled."""
    if encounter.finished:
        return False
    if given.step:
        return given.round == encounter.round_count + 1 and not has_come(encounter, given.step)
    return given.version == encounter.version


def _answer_step(
    request: SignedInRequest,
    encounter: Encounter,
    number: int | None,
    given: RoundInput,
    step: Step,
) -> HttpResponse:
    """The page as it now stands, whatever became of the step, with a reply that says what did."""
    preview, begun = None, None

    def take() -> Reply:
        nonlocal preview, begun
        reply, preview = enter(encounter, number, given)
        if not (reply.done and given.action == "roll_out"):
            return reply
        # What this step is told if it comes again before the last round is stored.
        begun, waiting = reply, _("The server has begun rolling. The rounds will appear here.")
        return replace(reply, done=False, refusal=waiting)

    if given.changed or given.action:
        with locked(encounter) as encounter:
            reply = step_take(encounter=encounter, step=step, take=take)
    else:
        encounter = managed_encounter(request, encounter.public_id)
        reply = take()
    if begun:
        reply = _roll_on(encounter, begun)
        step_conclude(encounter=encounter, step=step, reply=reply)
    if reply.done and (onward := _onward(encounter, number, given)):
        return HttpResponseClientRedirect(onward)
    corrected = number if number and number <= encounter.round_count else None
    following = None if begun or corrected else encounter.just_begun
    preview = preview or RoundPreview(encounter, following or draft_of(encounter, corrected))
    is_whole = given.version != encounter.version or given.action in {*MARKING, "read_thread"}
    context = (page_context if is_whole else form_context)(request, preview)
    is_taken = reply.done and given.action in TAKING
    is_left_behind = is_taken or preview.draft.number != given.round
    context |= paste_context(preview, _after(given, encounter, is_left_behind=is_left_behind))
    context["thread_news"] = reply.news
    if reply.done and given.action == "posted":
        with suppress(Refusal):
            stored = round_named(encounter, given.subject)
            context["copied"] = Copied(stored.number, stored.name)
    context |= {
        "is_answer": True,
        "reply": reply,
        "resolved": reply.done and given.action in RESOLVING,
    }
    context["part"] = "combat/gm_page.html#fight" if is_whole else "combat/parts/workbench.html"
    if context["resolved"]:
        context = just_resolved(context)
    return render(request, "combat/parts/answer.html", context)


def _answer_form(
    request: SignedInRequest, encounter: Encounter, number: int | None, given: RoundInput
) -> HttpResponse:
    """The whole form, sent without the page's script."""
    try:
        with locked_for(request, encounter) as encounter:
            if given.action not in MARKING:
                require_editable(encounter, number or encounter.round_count + 1)
            version = encounter.version
            reply, preview = enter(encounter, number, given)
    except Repeat:
        return _moved_on(request, managed_encounter(request, encounter.public_id), number)
    except Refusal as refusal:
        encounter = managed_encounter(request, encounter.public_id)
        return _stale(request, encounter, number, given, str(refusal))

    if reply.done and given.action == "roll_out":
        reply = _roll_on(encounter, reply)
    if reply.done and (onward := _onward(encounter, number, given)):
        return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)
    if encounter.version != version:
        return _moved_on(request, encounter, number, reply.refusal)
    if not (request.htmx or reply.refusal or reply.unsaved or reply.news or _is_held(given)):
        return redirect(request.path)
    preview = preview or RoundPreview(encounter, draft_of(encounter, number))
    more = paste_context(preview, _after(given, encounter))
    more |= {"notice": reply.refusal, "thread_news": reply.news}
    if request.htmx:
        return render(request, "combat/parts/workbench.html", form_context(request, preview) | more)
    return _page(request, encounter, number, cause=reply.cause, typed=reply.unsaved, **more)


def _is_held(given: RoundInput) -> bool:
    """Whether a redirect would lose a paste, or answers about the thread's posts."""
    return bool(given.paste.strip() or (given.picks and not given.action))


def _after(given: RoundInput, encounter: Encounter, *, is_left_behind: bool = False) -> RoundInput:
    """What there is to propose now that the press has been done."""
    if is_left_behind:
        return RoundInput(QueryDict(), encounter)
    if given.action:
        given.waiting = Waiting(encounter)
    return given


def _roll_on(encounter: Encounter, reply: Reply) -> Reply:
    try:
        roll_out_rest(encounter=encounter)
    except Refusal as refusal:
        encounter.refresh_from_db()
        encounter.forget_cast()
        vars(encounter).pop("current", None)
        return replace(reply, done=False, refusal=str(refusal))
    return reply


def _onward(encounter: Encounter, number: int | None, given: RoundInput) -> str | None:
    """The other page, if any, to which a button leads."""
    if given.action == "review":
        return reverse("combat:review", args=[encounter.public_id, number])
    if given.action == "discard":
        return encounter.gm_url
    if given.action == "roll_out":
        return reverse("combat:whole", args=[encounter.public_id])
    return None


def _page(
    request: SignedInRequest,
    encounter: Encounter,
    number: int | None,
    *,
    partial: str = "",
    **more: Any,
) -> HttpResponse:
    preview = RoundPreview(encounter, draft_of(encounter, number))
    if "thread_posts" not in more:
        more = paste_context(preview, RoundInput(QueryDict(), encounter)) | more
    return render(request, f"combat/gm_page.html{partial}", page_context(request, preview) | more)


def _moved_on(
    request: SignedInRequest,
    encounter: Encounter,
    number: int | None,
    notice: str = "",
) -> HttpResponse:
    if not request.htmx:
        return (
            _page(request, encounter, number, notice=notice) if notice else redirect(request.path)
        )
    response = _page(request, encounter, number, partial="#fight", notice=notice)
    return reswap(retarget(response, "#fight"), "outerHTML")


def _stale(
    request: SignedInRequest,
    encounter: Encounter,
    number: int | None,
    given: RoundInput,
    cause: str,
) -> HttpResponse:
    """The old page stays as it is, with everything typed in it; a plain POST gets it listed."""
    if request.htmx:
        response = render(
            request, "combat/parts/stale.html", {"cause": cause, "reload_url": request.path}
        )
        return reswap(retarget(response, "#stale"), "innerHTML")
    typed = [value for value in (*given.changed.values(), given.paste) if value]
    number = number if number and number <= encounter.round_count else None
    return _page(request, encounter, number, typed=typed, cause=cause)
