"""The GM's side of the players' links: handing them out, and what arrives on them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import trigger_client_event

from characters.models import Character
from characters.views.access import managed
from combat.drafting.fields import prefix_of
from combat.forms.players import ReturnForm
from combat.models import Encounter, PlayerLink
from combat.services.encounters import encounter_describe
from combat.services.players import (
    declaration_return,
    player_link_issue,
    player_link_revoke,
    readiness_of,
)
from combat.views.form_page import form_page
from combat.views.lookup import gm_context, managed_encounter
from forums.http import SignedInRequest, absolute_url, posted
from forums.saving import links_made, saving
from forums.text import one_line
from forums.tokens import link_opens


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def players(request: SignedInRequest, fight_id: str) -> HttpResponse:
    """Switch the links on for this fight, and hand them out."""
    encounter = managed_encounter(request, fight_id)
    characters = Character.objects.filter(
        participations__in=encounter.participants.all(), is_npc=False
    )
    with saving(request, encounter) as save:
        if save.is_asked:
            issued = {}
            if named := request.POST.get("revoke") or request.POST.get("issue"):
                character = get_object_or_404(characters, public_id=one_line(named))
                issued = _replace_link(request, character)
            elif "on" in request.POST:
                unlinked = characters.filter(player_link=None)
                issued = {each.public_id: player_link_issue(character=each) for each in unlinked}
            # The form of one link, which says what it had, leaves the fight's switch alone.
            if "revoke" not in request.POST and "had" not in request.POST:
                switch = {"players_act": "off" not in request.POST}
                encounter_describe(encounter=encounter, details=switch)
            if response := save.done_with_links(issued) if issued else save.done(request.path):
                return response
    made = links_made(request)
    rows = [
        (each, _shown(request, each, made)) for each in characters.select_related("player_link")
    ]
    return render(request, "combat/players.html", gm_context(encounter, rows=rows))


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def player_link(request: SignedInRequest, character_id: str) -> HttpResponse:
    character = managed(request, Character, character_id)
    with saving(request, character) as save:
        if save.is_asked:
            issued = _replace_link(request, character)
            if response := save.done_with_links(issued) if issued else save.done(request.path):
                return response
    link = _shown(request, character, links_made(request))
    context = {"forum": character.forum, "is_gm": True, "character": character, "link": link}
    return render(request, "combat/player_link.html", context)


def _replace_link(request: SignedInRequest, character: Character) -> dict[str, str]:
    """Revoke or issue. An old page must not end a link that may have been sent out since."""
    link = PlayerLink.objects.filter(character=character).first()
    if link and request.POST.get("had", link.stamp) != link.stamp:
        text = _("%(name)s has had a new link since this page was opened, and it still works.")
        messages.warning(request, text % {"name": character.name})
    elif "revoke" in request.POST:
        player_link_revoke(character=character)
    else:
        return {character.public_id: player_link_issue(character=character)}
    return {}


def _shown(request: SignedInRequest, character: Character, made: dict[str, str]) -> str | None:
    """The character's link, if this user has just made it and it still works."""
    path, link = made.get(character.public_id), getattr(character, "player_link", None)
    if path and link and link_opens(path, link.digest):
        return absolute_url(request, path)
    return None


@require_http_methods(["GET", "POST"])
@login_required
def return_declaration(request: SignedInRequest, fight_id: str, prefix: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    readiness = readiness_of(encounter)
    fighter = next(
        (each for each in readiness.preview.opening.fighters if prefix_of(each.id) == prefix), None
    )
    if fighter is None:
        raise Http404
    form = ReturnForm(posted(request))

    def send_back(fresh: Encounter) -> None:
        declaration_return(readiness=readiness_of(fresh), fighter=fighter.id, **form.cleaned_data)

    lead = _("The player sees your comment on their link, and declares again.")
    if readiness.preview.dice.rolls:
        lead += " " + _("Dice have been rolled: they stand, and the player can see them.")
    title = _("Return the declaration: %(name)s") % {"name": fighter.name}
    return form_page(
        request,
        encounter,
        form,
        send_back,
        back=encounter.gm_url,
        title=title,
        lead=lead,
        button=_("Return it"),
    )


@require_GET
@login_required
def pulse(request: SignedInRequest, fight_id: str, seen: int) -> HttpResponse:
    """Tell the encounter page to send what it holds, and so to get back what has arrived."""
    mine = Encounter.objects.filter(forum__memberships__user=request.user)
    revision = get_object_or_404(mine.only("revision"), public_id=fight_id).revision
    response = HttpResponse(status=204)
    return response if revision == seen else trigger_client_event(response, "catch-up")
