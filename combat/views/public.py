"""A fight's public pages. Their context holds only what anyone may see."""

import json
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from combat import chances
from combat.display.log import entry, shown_rolls
from combat.display.tiles import tiles
from combat.models import Encounter, Round
from combat.narration import phrases
from combat.rules.fingerprint import chained, quoted_in
from combat.services.transfer import fight_document
from combat.views.lookup import public_encounter
from forums.access import is_gm

ROUNDS_A_PAGE = 10
ROLLS_A_PAGE = 100


@dataclass(frozen=True, kw_only=True)
class PublicFight:
    public_id: str
    title: str
    url: str
    thread_url: str
    finished: bool
    round_count: int
    revision: int
    ending: str
    has_secrets: bool
    shows_odds: bool


def _context(request: HttpRequest, encounter: Encounter, **more: Any) -> dict[str, Any]:
    fight = PublicFight(
        public_id=encounter.public_id,
        title=encounter.title,
        url=encounter.get_absolute_url(),
        thread_url=encounter.thread_url,
        finished=encounter.finished,
        round_count=encounter.round_count,
        revision=encounter.revision,
        ending=phrases.plain(phrases.verdict(encounter.current)),
        has_secrets=encounter.has_secrets,
        shows_odds=chances.is_public(encounter),
    )
    forum = encounter.forum
    return {"forum": forum, "is_gm": is_gm(request, forum), "fight": fight, **more}


def _fight_context(request: HttpRequest, encounter: Encounter) -> dict[str, Any]:
    page = Paginator(range(encounter.round_count, 0, -1), ROUNDS_A_PAGE).get_page(
        request.GET.get("page")
    )
    rounds = encounter.log.filter(number__in=list(page)).reverse()
    return _context(
        request,
        encounter,
        tiles=tiles(encounter, encounter.current, for_gm=False),
        log=[entry(stored, for_gm=False) for stored in rounds],
        page_obj=page,
    )


@require_safe
def fight(request: HttpRequest, fight_id: str) -> HttpResponse:
    return render(request, "combat/fight.html", _fight_context(request, public_encounter(fight_id)))


@require_safe
def poll(request: HttpRequest, fight_id: str, seen: int) -> HttpResponse:
    if Encounter.objects.filter(public_id=fight_id, revision=seen).exists():
        return HttpResponse(status=204)
    return render(
        request, "combat/fight.html#live", _fight_context(request, public_encounter(fight_id))
    )


@require_safe
def one_round(request: HttpRequest, fight_id: str, number: int) -> HttpResponse:
    """The round as it stands, and every earlier version of it."""
    encounter = public_encounter(fight_id)
    versions = list(
        encounter.rounds.filter(number=number).select_related("superseded_by").order_by("-pk")
    )
    if not versions:
        raise Http404
    current = next((each for each in versions if each.superseded_by is None), None)
    context = _context(
        request,
        encounter,
        number=number,
        entry=current and entry(current, for_gm=False),
        tiles=current and tiles(encounter, current.after, for_gm=False),
        earlier=[
            (entry(old, for_gm=False), _why_superseded(old))
            for old in versions
            if old.superseded_by
        ],
        rolls=shown_rolls(encounter, encounter.rolls.filter(round=number), for_gm=False),
    )
    return render(request, "combat/round.html", context)


@require_safe
def rolls(request: HttpRequest, fight_id: str) -> HttpResponse:
    encounter = public_encounter(fight_id)
    page = Paginator(range(encounter.roll_count), ROLLS_A_PAGE).get_page(request.GET.get("page"))
    listed = encounter.rolls.filter(number__range=(page.start_index(), page.end_index()))
    context = _context(
        request, encounter, page_obj=page, rolls=shown_rolls(encounter, listed, for_gm=False)
    )
    return render(request, "combat/rolls.html", context)


@require_safe
def check(request: HttpRequest, fight_id: str) -> HttpResponse:
    """Is the fingerprint in an old post still this fight's?"""
    encounter = public_encounter(fight_id)
    quoted = request.GET.get("fingerprint", "")[:1000]
    context = _context(request, encounter, quoted=quoted, finding=_finding(encounter, quoted))
    return render(request, "combat/check.html", context)


def _finding(encounter: Encounter, quoted: str) -> dict[str, Any]:
    digits = quoted_in(quoted)
    if digits is None:
        return {"kind": "unreadable" if quoted else ""}
    if chained("", encounter.setup).startswith(digits):
        return {"kind": "opening"}
    match = encounter.rounds.filter(fingerprint__startswith=digits).order_by("pk").last()
    if match is None:
        return {"kind": "unknown"}
    kind = "superseded" if match.superseded_by else "current"
    return {
        "kind": kind,
        "number": match.number,
        "url": match.get_absolute_url(),
        "why": _why_superseded(match),
    }


def _why_superseded(stored: Round) -> str:
    correction = stored.superseded_by
    if correction is None:
        return ""
    if correction.is_undo:
        return _("The GM undid this round.")
    details = {"number": correction.number, "reason": correction.reason.rstrip(".")}
    return _("The GM corrected round %(number)s. Reason: %(reason)s.") % details


@require_safe
def download(request: HttpRequest, fight_id: str) -> HttpResponse:
    encounter = public_encounter(fight_id)
    if (encounter.has_secrets or encounter.secret_newcomers) and not is_gm(
        request, encounter.forum
    ):
        raise PermissionDenied(_("This fight has hidden stats, so only its GMs can download it."))
    return HttpResponse(
        json.dumps(fight_document(encounter), ensure_ascii=False, separators=(",", ":")),
        content_type="application/json; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="fight-{encounter.public_id}.json"'},
    )
