from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlencode
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from combat.odds.lab.forms import STUDY_FORMS, BuildsForm, StudyForm, TacticForm
from combat.odds.lab.post import findings_post
from combat.odds.lab.progress import study_advance
from combat.odds.lab.report import Report
from combat.odds.study import Study
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.forms.forums import HouseRulesForm
from forums.http import HtmxRequest
from forums.markup.posts import publish
from forums.models import Forum


@require_safe
@login_required
@vary_on_headers("HX-Request")
def lab(request: HtmxRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    kind = request.GET.get("study", "builds")
    if kind not in STUDY_FORMS or not forum.game_system.has_odds:
        raise Http404
    form = STUDY_FORMS[kind](forum, forum.game_system.odds.lab, request.GET)
    tries_rules = any(key.startswith(f"{HouseRulesForm.prefix}-") for key in request.GET)
    rules = HouseRulesForm(forum, request.GET if tries_rules else None, on_trial=True)
    tactic = TacticForm(form.lab, request.GET)
    context = {
        "forum": forum,
        "is_gm": True,
        "kind": kind,
        "tabs": {key: each.tab for key, each in STUDY_FORMS.items()},
        "form": form,
        "tactic": tactic,
        "rules": rules,
        "tries_rules": rules.is_bound and rules.has_changed(),
    }
    try:
        context |= _findings(forum, form, tactic, rules)
    except Refusal as refusal:
        context["refusal"] = str(refusal)
    return render(request, "combat/lab/lab.html" + ("#findings" if request.htmx else ""), context)


def _findings(
    forum: Forum, form: StudyForm, tactic: TacticForm, rules: HouseRulesForm
) -> dict[str, Any]:
    builds = form.builds()
    if rules.errors or tactic.errors or not builds:
        return {}
    rule_sets = [forum.house_rules]
    if rules.is_bound and rules.has_changed():
        rule_sets.append(rules.differences())
    system = forum.game_system
    all_builds = isinstance(form, BuildsForm)
    setup = {"definition": forum.definition} if forum.definition else {}
    study = Study(
        system.key, system.odds, system.fights, builds, rule_sets, all_builds, tactic.chosen, setup
    )
    progress = study_advance(forum=forum, study=study)
    if not progress.is_done:
        return {"progress": progress}
    with translation.override(forum.language):
        report = Report(study, progress.splits, system.rulebook)
        post = findings_post(report, subject=form.subject(), legend=form.legend())
        parts = publish(post, forum.style)
    return {
        "report": Report(study, progress.splits, system.rulebook),
        "legend": form.legend(),
        "parts": parts,
        "adopt_url": _adopt_url(forum, rules),
    }


def _adopt_url(forum: Forum, rules: HouseRulesForm) -> str:
    """The settings, with the rules on trial filled in and not yet saved."""
    tried = {
        rules.add_prefix(name): rules[name].data for name in rules.changed_data if rules.is_bound
    }
    return f"{reverse('forums:settings', args=[forum.public_id])}?{urlencode(tried)}#house-rules"
