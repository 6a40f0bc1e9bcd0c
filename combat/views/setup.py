"""Starting, importing, describing and deleting a fight."""

from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import resolve
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from combat.forms.details import DetailsForm
from combat.forms.importing import ImportForm
from combat.forms.new_fight import NewFightForm
from combat.models import Encounter
from combat.services.encounters import encounter_create, encounter_delete, encounter_describe
from combat.services.transfer import encounter_import
from combat.tournaments.advancing import tournament_advance
from combat.views.lookup import gm_context, managed_encounter
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, posted
from forums.models import Forum
from forums.saving import saving, saving_slowly
from forums.saving.saves import Save


@require_http_methods(["GET", "POST"])
@login_required
def new_fight(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form = NewFightForm(forum, posted(request), like=request.GET.get("like", ""))
    begun = None
    if "start" in request.POST and form.is_complete():
        try:
            with saving(request, forum) as save:
                entrants, begun = form.entrants(), _begun_before(forum, save)
                if not begun or request.POST["start"] in {"instead", "another"}:
                    if begun and request.POST["start"] == "instead":
                        encounter_delete(encounter=begun)
                    encounter = encounter_create(
                        forum=forum,
                        entrants=entrants,
                        title=form.cleaned_data["title"],
                        thread_url=form.cleaned_data["thread_url"],
                        terms=form.chosen_terms(),
                    )
                    return save.done(encounter.gm_url)
        except Refusal as refusal:
            form.add_error(None, refusal.cause)
    context = {
        "forum": forum,
        "is_gm": True,
        "form": form,
        "begun": begun,
        "last": forum.encounters.order_by("-pk").values("public_id", "title").first(),
    }
    return render(request, "combat/new.html", context)


def _begun_before(forum: Forum, save: Save) -> Encounter | None:
    """The fight that this very form began, before its GM came Back and changed it."""
    if not save.previous or save.previous.path != save.request.path:
        return None
    fight_id = resolve(save.previous.location).kwargs["fight_id"]
    return forum.encounters.select_for_update().filter(public_id=fight_id).first()


@require_http_methods(["GET", "POST"])
@login_required
def import_fight(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form = ImportForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            with saving_slowly(request) as save:
                encounter = encounter_import(forum=forum, replay=form.cleaned_data["file"])
                return save.done(encounter.gm_url)
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    return render(request, "combat/import.html", {"forum": forum, "is_gm": True, "form": form})


@require_http_methods(["GET", "POST"])
@login_required
def details(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    with saving(request, encounter) as save:
        merge = save.merge(DetailsForm(None, instance=encounter))
        # A copy, because validation puts the unsaved values on it.
        form = DetailsForm(merge.data, instance=copy(encounter))
        if save.may_go_on and form.is_valid():
            encounter_describe(encounter=encounter, details=form.cleaned_data)
            return save.done(encounter.gm_url)
    return render(request, "combat/details.html", gm_context(encounter, form=form, merge=merge))


@require_POST
@login_required
def delete(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    try:
        with saving(request, encounter) as save:
            encounter_delete(encounter=encounter)
            if tournament := encounter.tournament:
                tournament_advance(key=tournament.pk)
                news = _(
                    "The fight is deleted. If the bracket needs it, it is made from today's sheets."
                )
                return save.done(tournament, say=news)
            news = _("The fight is deleted.")
            return save.done("combat:list", encounter.forum.public_id, say=news)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(encounter.gm_url)
