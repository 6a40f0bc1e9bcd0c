"""The GM's side of the wait: players' links, returned declarations, deadlines and reminders."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import trigger_client_event

from characters.models import Character
from combat.forms.players import DeadlineForm, ReturnForm
from combat.models import Encounter
from combat.posts import Posts
from combat.questions import prefix_of
from combat.services.encounters import encounter_describe
from combat.services.locking import locked
from combat.services.players import (
    declaration_return,
    player_link_issue,
    player_link_revoke,
    roll_call_of,
)
from combat.views.form_page import form_page
from combat.views.lookup import gm_context, managed_encounter
from forums.http import SignedInRequest, absolute_url, posted


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def players(request: SignedInRequest, fight_id: str) -> HttpResponse:
    """Switch the links on for this fight, and hand them out."""
    encounter = managed_encounter(request, fight_id)
    characters = Character.objects.filter(
        participations__in=encounter.participants.all(), is_npc=False
    )
    issued = {}
    if request.method == "POST":
        if "revoke" in request.POST:
            player_link_revoke(
                character=get_object_or_404(characters, public_id=request.POST["revoke"])
            )
            return redirect(request.path)
        with locked(encounter) as encounter:
            encounter_describe(
                encounter=encounter, details={"players_act": "off" not in request.POST}
            )
            wanting = characters.filter(player_link=None) if "on" in request.POST else []
            if "issue" in request.POST:
                wanting = [get_object_or_404(characters, public_id=request.POST["issue"])]
            issued = {
                each.pk: absolute_url(request, player_link_issue(character=each))
                for each in wanting
            }
        if not issued:
            return redirect(request.path)
    rows = [(each, issued.get(each.pk)) for each in characters.select_related("player_link")]
    return render(request, "combat/players.html", gm_context(encounter, rows=rows))


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def player_link(request: SignedInRequest, character_id: str) -> HttpResponse:
    managed = Character.objects.filter(forum__memberships__user=request.user).select_related(
        "forum"
    )
    character = get_object_or_404(managed, public_id=character_id)
    if "revoke" in request.POST:
        player_link_revoke(character=character)
        return redirect(request.path)
    link = None
    if request.method == "POST":
        link = absolute_url(request, player_link_issue(character=character))
    context = {"forum": character.forum, "is_gm": True, "character": character, "link": link}
    return render(request, "combat/player_link.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def return_declaration(request: SignedInRequest, fight_id: str, prefix: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    call = roll_call_of(encounter)
    fighter = next(
        (each for each in call.sheet.opening.fighters if prefix_of(each.id) == prefix), None
    )
    if fighter is None:
        raise Http404
    form = ReturnForm(posted(request))

    def send_back(fresh: Encounter) -> None:
        declaration_return(call=roll_call_of(fresh), fighter=fighter.id, **form.cleaned_data)

    lead = _("The player sees your comment on their link, and declares again.")
    if call.sheet.dice.rolls:
        lead += " " + _("Dice have been rolled: they stand, and the player can see them.")
    title = _("Return the declaration: %(name)s") % {"name": fighter.name}
    return form_page(
        request,
        encounter,
        form,
        send_back,
        back=encounter.desk_url,
        title=title,
        lead=lead,
        button=_("Return it"),
    )


@require_http_methods(["GET", "POST"])
@login_required
def deadline(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    initial = {"deadline": encounter.deadline, "round_hours": encounter.round_hours}
    form = DeadlineForm(posted(request), initial=initial)

    def save(fresh: Encounter) -> None:
        encounter_describe(encounter=fresh, details=form.cleaned_data)

    lead = _(
        "In the forum's time zone, %(zone)s. Posts show the deadline; nothing happens by itself "
        "when it passes."
    )
    with timezone.override(encounter.forum.zone):
        return form_page(
            request,
            encounter,
            form,
            save,
            back=encounter.desk_url,
            title=_("Deadline"),
            lead=lead % {"zone": encounter.forum.time_zone},
            button=_("Save"),
        )


@require_GET
@login_required
def reminder(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if encounter.finished:
        return redirect(encounter.desk_url)
    parts = Posts(request, encounter).reminder(roll_call_of(encounter))
    return render(
        request, "combat/post.html", gm_context(encounter, title=_("A reminder"), parts=parts)
    )


@require_GET
@login_required
def pulse(request: SignedInRequest, fight_id: str, seen: int) -> HttpResponse:
    """Tell the encounter page to send what it holds, and so to get back what has arrived."""
    mine = Encounter.objects.filter(forum__memberships__user=request.user)
    revision = get_object_or_404(mine.only("revision"), public_id=fight_id).revision
    response = HttpResponse(status=204)
    return response if revision == seen else trigger_client_event(response, "catch-up")
