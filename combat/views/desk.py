"""The encounter page, on which the present round is entered and an earlier one corrected."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from combat.models import Encounter
from combat.services.drafts import draft_of, draft_type
from combat.services.locking import Repeat
from combat.views.desk_actions import COMMITTING, act
from combat.views.desk_context import form_context, page_context, paste_context
from combat.views.lookup import locked_for, managed_encounter, require_editable
from combat.views.round_input import RoundInput
from combat.worksheet import Worksheet
from forums.errors import Refusal
from forums.http import SignedInRequest


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def desk(request: SignedInRequest, fight_id: str, number: int | None = None) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if request.method == "GET":
        if number is not None:
            require_editable(encounter, number)
        return _page(request, encounter, number)
    given = RoundInput(request.POST, encounter.forum)
    try:
        with locked_for(request, encounter) as encounter:
            require_editable(encounter, number or encounter.round_count + 1)
            version = encounter.version
            sheet, notice = _enter(encounter, number, given)
    except Repeat:
        return _moved_on(request, managed_encounter(request, fight_id), number, given)
    except Refusal as refusal:
        return _stale(request, managed_encounter(request, fight_id), number, given, str(refusal))

    if not notice and (onward := _onward(sheet, given)):
        return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)
    if encounter.version != version:
        return _moved_on(request, encounter, number, given, notice)
    if request.htmx:
        context = form_context(request, sheet) | paste_context(sheet, given) | {"notice": notice}
        return render(request, "combat/parts/workbench.html", context)
    if notice or given.paste.strip():
        return _page(request, encounter, number, notice=notice, **paste_context(sheet, given))
    return redirect(request.path)


def _enter(encounter: Encounter, number: int | None, given: RoundInput) -> tuple[Worksheet, str]:
    """Keep what was typed, then do what the button says. A refusal undoes neither dice nor text."""
    draft = draft_of(encounter, number)
    draft_type(draft=draft, typed=given.changed)
    sheet, notice, version = Worksheet(encounter, draft), "", encounter.version
    if not given.action:
        return sheet, notice
    try:
        act(sheet, given)
    except Refusal as refusal:
        notice = str(refusal)
    if encounter.version == version:
        sheet = Worksheet(encounter, draft_of(encounter, number))
    return sheet, notice


def _onward(sheet: Worksheet, given: RoundInput) -> str | None:
    """The other page, if any, to which a button leads."""
    encounter, number = sheet.encounter, sheet.draft.number
    if given.action == "review" and number <= encounter.round_count:
        return reverse("combat:review", args=[encounter.public_id, number])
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
    sheet = Worksheet(encounter, draft_of(encounter, number))
    return render(request, f"combat/desk.html{partial}", page_context(request, sheet) | more)


def _moved_on(
    request: SignedInRequest,
    encounter: Encounter,
    number: int | None,
    given: RoundInput,
    notice: str = "",
) -> HttpResponse:
    if not request.htmx:
        return (
            _page(request, encounter, number, notice=notice) if notice else redirect(request.path)
        )
    resolved = given.action in COMMITTING
    response = _page(request, encounter, number, partial="#fight", notice=notice, resolved=resolved)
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
