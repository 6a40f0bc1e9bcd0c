"""The encounter page, on which the present round is entered and an earlier one corrected."""

import json
from collections.abc import Mapping

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from combat.draft_dice import key_of
from combat.models import Encounter
from combat.services import drafts, rolls, rounds
from combat.services.encounters import preamble_withdraw
from combat.services.locking import Repeat
from combat.views.desk_context import form_context, page_context
from combat.views.lookup import locked_for, managed_encounter, require_editable
from combat.worksheet import Worksheet
from forums.errors import Refusal
from forums.http import SignedInRequest

COMMITTING = frozenset({"resolve", "roll_resolve", "roll_out", "review"})


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def desk(request: SignedInRequest, fight_id: str, number: int | None = None) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if request.method == "GET":
        if number is not None:
            require_editable(encounter, number)
        return _page(request, encounter, number)
    try:
        with locked_for(request, encounter) as encounter:
            require_editable(encounter, number or encounter.round_count + 1)
            version = encounter.version
            sheet, notice = _enter(request, encounter, number)
    except Repeat:
        return _moved_on(request, managed_encounter(request, fight_id), number)
    except Refusal as refusal:
        return _stale(request, managed_encounter(request, fight_id), number, str(refusal))

    if not notice and (onward := _onward(request, encounter, sheet)):
        return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)
    if encounter.version != version:
        return _moved_on(request, encounter, number, notice)
    if request.htmx:
        context = form_context(request, sheet) | {"notice": notice}
        return render(request, "combat/parts/workbench.html", context)
    return _page(request, encounter, number, notice=notice) if notice else redirect(request.path)


def _enter(
    request: SignedInRequest, encounter: Encounter, number: int | None
) -> tuple[Worksheet, str]:
    """Keep what was typed, then do what the button says. A refusal undoes neither dice nor text."""
    drawn = _drawn(request.POST)
    draft = drafts.draft_of(encounter, number)
    drafts.draft_type(draft=draft, typed=_changed(request.POST, drawn))
    sheet = Worksheet(encounter, draft)
    action, _colon, subject = request.POST.get("action", "").partition(":")
    if not action:
        return sheet, ""
    notice = ""
    try:
        if action in COMMITTING and _has_unseen_changes(request.POST, drawn, sheet):
            raise Refusal(
                _("The round was changed elsewhere just now. Look it over, and confirm again.")
            )
        _act(sheet, action, subject)
    except Refusal as refusal:
        notice = str(refusal)
    if draft.number == encounter.round_count + 1 or number:
        sheet = Worksheet(encounter, draft)
    return sheet, notice


def _act(sheet: Worksheet, action: str, subject: str) -> None:
    is_present = sheet.draft.number > sheet.encounter.round_count
    match action:
        case "resolve" if is_present:
            rounds.round_resolve(sheet=sheet)
        case "roll_resolve" if is_present:
            rounds.round_roll_and_resolve(sheet=sheet)
        case "roll_out" if is_present:
            rounds.fight_roll_out(sheet=sheet)
        case "review" if not is_present:
            sheet.require_ready()
            drafts.draft_save(draft=sheet.draft)
        case "roll" if subject:
            rolls.dice_roll_fields(sheet=sheet, only=lambda die: key_of(die) == subject)
        case "roll":
            rolls.dice_roll_needed(sheet=sheet)
        case "share":
            drafts.draft_share_order(sheet=sheet, leader=subject)
        case "earlier":
            drafts.draft_move_earlier(sheet=sheet, prefix=subject)
        case "withdraw":
            kind, _dash, position = subject.partition("-")
            if position.isdecimal() and len(position) < 6:
                preamble_withdraw(
                    encounter=sheet.encounter, draft=sheet.draft, kind=kind, position=int(position)
                )


def _onward(request: SignedInRequest, encounter: Encounter, sheet: Worksheet) -> str | None:
    """The other page, if any, to which a button leads."""
    match request.POST.get("action"):
        case "review" if sheet.draft.number <= encounter.round_count:
            return reverse("combat:review", args=[encounter.public_id, sheet.draft.number])
        case "roll_out":
            return reverse("combat:whole", args=[encounter.public_id])
    return None


def _drawn(posted: QueryDict) -> Mapping[str, str] | None:
    """The fields as the page was drawn with them."""
    try:
        drawn = json.loads(posted.get("drawn", ""))
    except (ValueError, RecursionError):
        return None
    return drawn if isinstance(drawn, dict) else None


def _changed(posted: QueryDict, drawn: Mapping[str, str] | None) -> dict[str, str]:
    """Only what this page changed, so that it wipes nothing entered on another device."""
    if drawn is None:
        return {name: posted.get(name, "") for name in posted}
    return {name: now for name, was in drawn.items() if (now := _value(posted, name)) != was}


def _has_unseen_changes(
    posted: QueryDict, drawn: Mapping[str, str] | None, sheet: Worksheet
) -> bool:
    stored = sheet.draft.values
    seen = (name for name in sheet.shown_values if name in stored and name in (drawn or ()))
    return any(
        _value(posted, name).strip() not in {stored[name].strip(), sheet.shown_values[name]}
        for name in seen
    )


def _value(posted: QueryDict, name: str) -> str:
    return posted.get(name, "").replace("\r\n", "\n").replace("\0", "")


def _page(
    request: SignedInRequest,
    encounter: Encounter,
    number: int | None,
    *,
    partial: str = "",
    **more: object,
) -> HttpResponse:
    sheet = Worksheet(encounter, drafts.draft_of(encounter, number))
    return render(request, f"combat/desk.html{partial}", page_context(request, sheet) | more)


def _moved_on(
    request: SignedInRequest, encounter: Encounter, number: int | None, notice: str = ""
) -> HttpResponse:
    if not request.htmx:
        return (
            _page(request, encounter, number, notice=notice) if notice else redirect(request.path)
        )
    resolved = request.POST.get("action") in COMMITTING
    response = _page(request, encounter, number, partial="#fight", notice=notice, resolved=resolved)
    return reswap(retarget(response, "#fight"), "outerHTML")


def _stale(
    request: SignedInRequest, encounter: Encounter, number: int | None, cause: str
) -> HttpResponse:
    """The old page stays as it is, with everything typed in it; a plain POST gets it listed."""
    context = {"cause": cause, "reload_url": request.path}
    if request.htmx:
        response = render(request, "combat/parts/stale.html", context)
        return reswap(retarget(response, "#stale"), "innerHTML")
    changed = _changed(request.POST, _drawn(request.POST)).items()
    typed = [value for name, value in changed if value and drafts.FIELD_NAME.fullmatch(name)]
    number = number if number and number <= encounter.round_count else None
    return _page(request, encounter, number, typed=typed, **context)
