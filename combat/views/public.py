"""A fight's public pages. Their context holds only what anyone may see."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from combat.display.public import PublicFight, why_superseded
from combat.models import Encounter
from combat.odds import stored_fight
from combat.rules.fingerprint import chained, quoted_in
from combat.views.lookup import public_encounter
from forums.accounts.access import is_gm
from forums.accounts.admission import admit, admits_itself

ROUNDS_A_PAGE = 10
ROLLS_A_PAGE = 100


def _context(request: HttpRequest, encounter: Encounter, **more: Any) -> dict[str, Any]:
    forum = encounter.forum
    return {"forum": forum, "is_gm": is_gm(request, forum), "fight": PublicFight(encounter), **more}


def _fight_context(request: HttpRequest, encounter: Encounter) -> dict[str, Any]:
    page = Paginator(range(encounter.round_count, 0, -1), ROUNDS_A_PAGE).get_page(
        request.GET.get("page")
    )
    public = PublicFight(encounter)
    return _context(
        request,
        encounter,
        fighter_statuses=public.fighter_statuses(),
        log=public.log(page),
        page_obj=page,
        shows_odds=stored_fight.is_public(encounter),
        house_rules=encounter.house_rules,
        rules_differ=encounter.rules_differ,
    )


@require_safe
def fight(request: HttpRequest, fight_id: str) -> HttpResponse:
    return render(request, "combat/fight.html", _fight_context(request, public_encounter(fight_id)))


@admits_itself
@require_safe
def poll(request: HttpRequest, fight_id: str, seen: int) -> HttpResponse:
    if Encounter.objects.filter(public_id=fight_id, revision=seen).exists():
        return HttpResponse(status=204)
    encounter = public_encounter(fight_id)
    admit(request, encounter.forum)
    return render(request, "combat/fight.html#live", _fight_context(request, encounter))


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
    public = PublicFight(encounter)
    context = _context(
        request,
        encounter,
        number=number,
        entry=current and public.entry(current),
        fighter_statuses=current and public.fighter_statuses(current.after),
        earlier=[
            (public.entry(old), why_superseded(old.superseded_by))
            for old in versions
            if old.superseded_by
        ],
        rolls=public.rolls(encounter.rolls.filter(round=number)),
    )
    return render(request, "combat/round.html", context)


@require_safe
def rolls(request: HttpRequest, fight_id: str) -> HttpResponse:
    encounter = public_encounter(fight_id)
    page = Paginator(range(encounter.roll_count), ROLLS_A_PAGE).get_page(request.GET.get("page"))
    listed = encounter.rolls.filter(number__range=(page.start_index(), page.end_index()))
    context = _context(
        request, encounter, page_obj=page, rolls=PublicFight(encounter).rolls(listed)
    )
    return render(request, "combat/rolls.html", context)


@require_http_methods(["GET", "HEAD", "POST"])  # A whole post is too long for an address.
def check(request: HttpRequest, fight_id: str) -> HttpResponse:
    """Is the fingerprint in an old post still this fight's?"""
    encounter = public_encounter(fight_id)
    quoted = (request.POST or request.GET).get("fingerprint", "")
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
        "why": why_superseded(match.superseded_by),
    }
