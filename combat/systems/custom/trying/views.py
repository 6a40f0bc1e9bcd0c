"""Trying a draft out on two sample fighters. Nothing is stored."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers

from combat.systems.custom.analysis.trial import Trial
from combat.systems.custom.editor.drafts import system_draft_definition
from combat.systems.custom.rules.faults import Faults
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.trying.forms import EntrantForm
from combat.systems.custom.trying.results import odds_of_trial, post_of_trial
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import HtmxRequest
from forums.models import Forum

MOST_FAULTS = 3


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
@vary_on_headers("HX-Request")
def trial(request: HtmxRequest, forum_id: str) -> HttpResponse:
    """A POST, because two large sheets would not fit in an address."""
    forum = managed_forum(request, forum_id)
    if not forum.has_defined_system:
        return redirect("forums:rules", forum_id)
    context = {"forum": forum, "is_gm": True, "trial": _tried(request, forum)}
    template = "_panel.html#form" if request.htmx else "trial.html"
    return render(request, f"systems/trying/{template}", context)


def _tried(request: HtmxRequest, forum: Forum) -> dict[str, Any]:
    definition = system_draft_definition(forum)
    try:
        ruleset = ruleset_of(definition)
    except Faults as faults:
        kept = [(name, each) for name, values in request.POST.lists() for each in values]
        return {
            "faults": faults.messages[:MOST_FAULTS],
            "kept": [(name, value) for name, value in kept if name.startswith("trial-")],
        }
    forms = [EntrantForm(ruleset, place, request.POST, forum.language) for place in (0, 1)]
    found: dict[str, Any] = {"forms": forms, "has_errors": any(form.errors for form in forms)}
    if "play" in request.POST and not found["has_errors"]:
        try:
            fight = Trial(definition, [form.entrant() for form in forms])
            found["post"] = post_of_trial(fight, forum, whole=request.POST["play"] == "fight")
            found["odds"] = odds_of_trial(fight)
        except Refusal as refusal:
            found["refusal"] = str(refusal)
    return found
