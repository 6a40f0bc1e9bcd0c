from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from combat.forms.new_fight import NewFightForm
from combat.odds import cache, charts, fight, stored_fight, wording
from combat.odds.assumptions import Assumptions, assumptions
from combat.odds.effort import SECOND
from combat.odds.positions import gm_position, public_position
from combat.odds.results import Chances
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from combat.views.lookup import public_encounter
from forums.accounts.access import is_gm, managed_forum
from forums.http import HtmxRequest
from forums.models import Forum
from forums.records import dump

FORECAST_WORK = 1 * SECOND
FORECAST_PATIENCE_SECONDS = 2


@require_safe
@never_cache
def odds(request: HtmxRequest, fight_id: str) -> HttpResponse:
    encounter = public_encounter(fight_id)
    gm = is_gm(request, encounter.forum)
    if not (encounter.game_system.has_odds and (gm or stored_fight.is_public(encounter))):
        # An open page may ask a moment after the GM has switched the odds off.
        if request.htmx:
            return HttpResponse()
        raise Http404
    position = gm_position(encounter) if gm else public_position(encounter)
    timeline, state = stored_fight.OddsTimeline(encounter, position), position.state
    # Before a simulation, a page first gets the progress bar, which then asks for the work.
    timeline.advance(quick=bool(request.htmx) and request.htmx.trigger != "odds-progress")
    present, is_over = timeline.known.get(encounter.round_count), encounter.current.is_over
    plan = None
    if not state.is_over:
        plan = assumptions(position.odds, state, is_complete=position.is_complete)
    context = {
        "forum": encounter.forum,
        "is_gm": gm,
        "encounter": encounter,
        "is_over": is_over,
        "timeline": timeline,
        "too_large": present is None and encounter.round_count in timeline.known,
        "present": None if is_over else _figures(present, state, plan),
        "plan": plan,
        "remarks": position.remarks,
        "differs_from_public": position.uses_draft and stored_fight.is_public(encounter),
        "commentary": plan and stored_fight.commentary(timeline),
        "chart": None if timeline.pending else charts.timeline_chart(timeline.points, state),
    }
    return render(request, "combat/odds/fight.html" + ("#odds" if request.htmx else ""), context)


@require_POST
@login_required
def forecast(request: HtmxRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    referee = NewFightForm(forum, request.POST).referee()
    if referee and forum.game_system.has_odds:
        return render(request, "combat/odds/_forecast.html", _forecast(forum, referee))
    return HttpResponse()


def _forecast(forum: Forum, referee: AnyReferee) -> dict[str, Any]:
    odds, state = cache.odds_of(referee), referee.start()
    key = cache.question_key(forum, dump(referee.setup) | {"title": "", "salt": ""})
    result = cache.recall(key)
    if result is None:
        try:
            result = cache.result_of(
                odds, state, limit=FORECAST_WORK, patience=FORECAST_PATIENCE_SECONDS
            )
        except cache.BusyError:
            return {"busy": True}
        cache.result_keep(forum=forum, key=key, result=result)
    plan = assumptions(odds, state)
    return {
        "present": _figures(cache.unpacked(result), state, plan),
        "refusal": result.get("refusal"),
        "plan": plan,
        "advice": [*fight.advice(odds, state, cache.polite(stored_fight.ADVICE_WORK))],
    }


def _figures(
    found: Chances | None, state: AnyState, plan: Assumptions | None
) -> dict[str, Any] | None:
    if found is None:
        return None
    return {
        "shares": charts.shares(found, state),
        "verdict": wording.verdict(found, state),
        "duration": wording.duration(found),
        "method": plan and plan.method(found),
        "margin": wording.margin(found.error) if found.trials else "",
    }
