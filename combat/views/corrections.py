"""Reviewing a correction before it is made, undoing a round, and telling the forum."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from combat.display.comparison import adjustment, comparison
from combat.display.posts import Posts
from combat.drafting.preview import RoundPreview
from combat.forms.corrections import ReasonForm
from combat.models import Encounter
from combat.services.aftermath import aftermath_outdated_by
from combat.services.correction_plan import CorrectionPlan, correction_plan
from combat.services.corrections import (
    correction_adjust,
    correction_apply,
    correction_discard,
    correction_rows,
)
from combat.services.drafts import draft_of
from combat.services.locking import Repeat, locked
from combat.services.rounds import round_undo
from combat.views.form_page import form_page
from combat.views.lookup import edit_url, gm_context, locked_for, managed_encounter
from forums.errors import Refusal, Stale
from forums.http import SignedInRequest, posted
from forums.saving import saving, saving_until_redirect


@require_http_methods(["GET", "POST"])
@login_required
def review(request: SignedInRequest, fight_id: str, number: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if not 1 <= number <= encounter.round_count:
        return redirect(encounter.gm_url)
    preview = RoundPreview(encounter, draft_of(encounter, number))
    if not preview.is_ready:
        return redirect(edit_url(encounter, number))
    try:
        plan = correction_plan(preview)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(edit_url(encounter, number))
    form = ReasonForm(posted(request))
    rows = correction_rows(plan) if form.is_valid() and "adjust" not in request.POST else []

    def agree(fresh: Encounter) -> None:
        now = RoundPreview(fresh, draft_of(fresh, number))
        reviewed = {request.POST.get("reviewed"), preview.played.fingerprint}
        is_same = fresh.version == encounter.version and now.words == preview.words
        if not (is_same and now.is_ready and reviewed == {now.played.fingerprint}):
            raise Stale(_("The correction has been edited since this page was opened."))
        reason = form.cleaned_data["reason"]
        if "adjust" in request.POST:
            correction_adjust(encounter=fresh, plan=plan, reason=reason)
        else:
            correction_apply(
                encounter=fresh, plan=plan, rows=rows, reason=reason, user=request.user
            )

    return form_page(
        request,
        encounter,
        form,
        agree,
        back=encounter.gm_url,
        template="combat/review.html",
        plan=plan,
        number=number,
        comparison=comparison(plan),
        adjustment=adjustment(plan),
        undoes_aftermath=aftermath_outdated_by(encounter, plan.redone[-1].new.state),
        moves_bracket=_moves_bracket(encounter, plan),
    )


@require_POST
@login_required
def discard(request: SignedInRequest, fight_id: str, number: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    try:
        with saving_until_redirect(request), locked(encounter) as fresh:
            correction_discard(encounter=fresh, number=number, stamp=request.POST.get("stamp", ""))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(encounter.gm_url)


@require_POST
@login_required
def undo(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    try:
        with locked_for(request, encounter) as fresh:
            for remark in round_undo(encounter=fresh, user=request.user):
                messages.warning(request, remark)
    except Repeat:
        pass
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(encounter.gm_url)


@require_http_methods(["GET", "POST"])
@login_required
def notice(request: SignedInRequest, fight_id: str, correction_id: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    correction = get_object_or_404(encounter.corrections, pk=correction_id)
    if request.method == "POST":
        with saving(request, correction) as save:
            correction.needs_notice = "unmark" in request.POST
            correction.save(update_fields=["needs_notice"])
            return save.done(request.path if request.htmx else encounter.gm_url)
    outdated = correction.rounds.filter(posted=True).order_by("number").values("number", "post_url")
    parts = Posts(request, encounter).correction(correction)
    return render(
        request,
        "combat/notice.html",
        gm_context(encounter, correction=correction, outdated=outdated, parts=parts),
    )


def _moves_bracket(encounter: Encounter, plan: CorrectionPlan) -> bool:
    if not (encounter.tournament_id and encounter.finished):
        return False
    then, now = plan.redone[-1].new.state, encounter.current
    return (then.is_over, then.winner) != (now.is_over, now.winner)
