"""A round's deadline, and the reminder to those who are late."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from combat.display.posts import Posts
from combat.forms.deadlines import DeadlineForm
from combat.models import Encounter
from combat.services.encounters import encounter_describe
from combat.services.locking import moved_on
from combat.services.players import (
    readiness_of,
)
from combat.views.form_page import stale_words
from combat.views.lookup import gm_context, managed_encounter, whole_number
from forums.http import SignedInRequest
from forums.saving import Merge, Shown, saving


@require_http_methods(["GET", "POST"])
@login_required
def deadline(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    with timezone.override(encounter.forum.zone):
        with saving(request, encounter) as save:
            initial = {"deadline": encounter.deadline, "round_hours": encounter.round_hours}
            number = str(encounter.round_count + 1)
            shown = {"round": Shown(_("The present round"), number, stamp=number)}
            merge = save.merge(DeadlineForm(initial=initial), shown=lambda: shown)
            form = DeadlineForm(merge.data, initial=initial)
            if save.may_go_on and form.is_valid():
                if not _is_for_another_round(request, encounter, merge):
                    edited = {name: form.cleaned_data[name] for name in merge.edited}
                    encounter_describe(encounter=encounter, details=edited)
                    return save.done(encounter.gm_url)
                form.add_error(None, stale_words(moved_on()))
        lead = _(
            "In the forum's time zone, %(zone)s. Posts show the deadline; nothing happens by "
            "itself when it passes."
        )
        context = gm_context(
            encounter,
            form=form,
            merge=merge,
            back=encounter.gm_url,
            title=_("Deadline"),
            lead=lead % {"zone": encounter.forum.time_zone},
            button=_("Save"),
        )
        return render(request, "combat/form.html", context)


def _is_for_another_round(request: SignedInRequest, encounter: Encounter, merge: Merge) -> bool:
    if merge.has_base:
        return "deadline" in merge.edited and merge.has_news_of("round")
    return whole_number(request.POST, "version") != encounter.version


@require_GET
@login_required
def reminder(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if encounter.finished:
        return redirect(encounter.gm_url)
    parts = Posts(request, encounter).reminder(readiness_of(encounter))
    return render(
        request, "combat/post.html", gm_context(encounter, title=_("A reminder"), parts=parts)
    )
