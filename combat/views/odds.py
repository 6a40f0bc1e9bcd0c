from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from combat import chances, charts, reckoning
from combat.forms.new_fight import NewFightForm
from combat.odds import fight, wording
from combat.odds.effort import SECOND
from combat.odds.results import Chances
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from combat.views.lookup import public_encounter
from forums.access import is_gm, managed_forum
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
    if not (reckoning.has_odds(encounter.setup["system"]) and (gm or chances.is_public(encounter))):
        # An open page may ask a moment after the GM has switched the odds off.
        if request.htmx:
            return HttpResponse()
        raise Http404
    swing, state = chances.Swing(encounter), encounter.current
    # Before a simulation, a page first gets the progress bar, which then asks for the work.
    is_opening = request.htmx and request.htmx.trigger != "odds-progress"
    if fight.is_solvable(state) or not is_opening:
        swing.advance()
    present = swing.known.get(encounter.round_count)
    context = {
        "forum": encounter.forum,
        "is_gm": gm,
        "encounter": encounter,
        "is_over": state.is_over,
        "swing": swing,
        "too_large": present is None and encounter.round_count in swing.known,
        "present": None if state.is_over else _figures(present, state),
        "commentary": None if state.is_over else chances.commentary(encounter),
        "chart": None if swing.pending else charts.swing_chart(swing.points, state),
    }
    return render(request, "combat/odds/fight.html" + ("#odds" if request.htmx else ""), context)


@require_POST
@login_required
def forecast(request: HtmxRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    referee = NewFightForm(forum, request.POST).referee()
    if referee and reckoning.has_odds(forum.system):
        return render(request, "combat/odds/_forecast.html", _forecast(forum, referee))
    return HttpResponse()


def _forecast(forum: Forum, referee: AnyReferee) -> dict[str, Any]:
    odds, state = reckoning.odds_of(referee), referee.start()
    key = reckoning.question_key(forum, dump(referee.setup) | {"title": "", "salt": ""})
    result = reckoning.recall(key)
    if result is None:
        try:
            found = reckoning.work_out(
                odds, state, limit=FORECAST_WORK, patience=FORECAST_PATIENCE_SECONDS
            )
        except reckoning.BusyError:
            return {"busy": True}
        result = reckoning.packed(found)
        reckoning.reckoning_keep(forum=forum, key=key, result=result)
    return {"present": _figures(reckoning.unpacked(result), state), "plan": fight.plan(odds, state)}


def _figures(found: Chances | None, state: AnyState) -> dict[str, Any] | None:
    if found is None:
        return None
    return {
        "shares": charts.shares(found, state),
        "verdict": wording.verdict(found, state),
        "duration": wording.duration(found),
        "method": wording.method(found),
        "margin": wording.margin(found.error) if found.trials else "",
    }
