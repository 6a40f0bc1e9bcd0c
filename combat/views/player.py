"""The player's private link. It acts for one character, and does nothing else."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from characters.models import Character
from combat.checks.listing import open_checks
from combat.display.player import PlayerState, player_state, waits_for
from combat.display.posts import Posts
from combat.models import Encounter, Participant, PlayerLink
from combat.services.locking import locked
from combat.services.players import readiness_of
from combat.services.steps import Reply, step_take
from combat.views.declaration_input import DeclarationInput, layout_for_player
from forums.http import HtmxRequest
from forums.tokens import token_digest


@require_http_methods(["GET", "POST"])
def player(request: HtmxRequest, token: str, fight_id: str | None = None) -> HttpResponse:
    link = (
        PlayerLink.objects.filter(digest=token_digest(token))
        .select_related("character__forum")
        .first()
    )
    if link is None:
        return _dead_link(request)
    character = link.character
    places = character.participations.select_related("encounter__forum")
    if fight_id:
        place: Participant | None = get_object_or_404(places, encounter__public_id=fight_id)
    elif request.method == "POST":
        raise Http404
    else:
        playable = places.filter(encounter__players_act=True, encounter__finished=False)
        place = min(playable.order_by("encounter__moved_at"), key=_can_wait, default=None)
    if place is None:
        return render(request, "combat/player.html", _context(character, token))
    if request.GET.get("seen") == str(place.encounter.revision):
        return HttpResponse(status=204)
    if "pulse" in request.GET:
        return trigger_client_event(HttpResponse(status=204), "catch-up")

    url = reverse("combat:player", args=[token, place.encounter.public_id])
    given, reply = DeclarationInput(request, place.fighter), Reply()
    if given.action:
        with locked(place.encounter) as encounter:
            take = partial(given.act, encounter)
            reply = (
                step_take(encounter=encounter, step=given.step, take=take) if given.step else take()
            )
        if reply.done and not given.step:
            return redirect(url)
        place = places.get(pk=place.pk)
    readiness = readiness_of(place.encounter)
    shown = player_state(readiness, place.fighter)
    context = _context(character, token) | {
        "state": shown,
        "url": url,
        "queue": place.public_id,
        "layout": layout_for_player(readiness),
        "parts": _line_for_post(request, place.encounter, shown),
    }
    if not reply.done and (form := given.form(readiness)):
        context["form"] = form
    if not reply.done and (unsaved := given.unsaved(readiness)):
        cause = f"{given.obstacle(readiness)} " + _("This was not saved:")
        reply = replace(reply, unsaved=unsaved, cause=cause)
    if given.step:
        context |= {"reply": reply, "part": "combat/player.html#player"}
        return render(request, "combat/parts/answer.html", context)
    context |= {"notice": reply.cause or reply.refusal, "typed": reply.unsaved}
    return render(
        request, "combat/player.html#player" if request.htmx else "combat/player.html", context
    )


def _can_wait(place: Participant) -> bool:
    return not waits_for(readiness_of(place.encounter), place.fighter)


def _dead_link(request: HtmxRequest) -> HttpResponse:
    if not request.htmx:
        return render(request, "combat/dead_link.html", status=404)
    text = _("This link no longer works. Ask your GM for a new one.")
    return HttpResponse(text, "text/plain; charset=utf-8", status=404)


def _line_for_post(request: HtmxRequest, encounter: Encounter, shown: PlayerState) -> Any:
    return Posts(request, encounter).declaration(shown.fighter) if shown.declared else ()


def _context(character: Character, token: str) -> dict[str, Any]:
    fights = character.participations.order_by(
        "encounter__finished", "-encounter__moved_at"
    ).values(
        "encounter__public_id", "encounter__title", "encounter__finished", "encounter__round_count"
    )
    return {
        "forum": character.forum,
        "is_gm": False,
        "name": character.name,
        "token": token,
        "fights": fights[:30],
        "checks": partial(open_checks, character),  # A fragment does not ask for them.
    }
