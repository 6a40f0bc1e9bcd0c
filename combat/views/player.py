"""The player's private link. It acts for one character, and does nothing else."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from characters.models import Character
from combat.display.player import Seat, seat
from combat.forms.players import DeclarationForm
from combat.models import Encounter, Participant, PlayerLink
from combat.posts import Posts
from combat.roll_call import RollCall
from combat.services.locking import locked
from combat.services.players import player_declare, player_roll, roll_call_of
from forums.errors import Refusal
from forums.http import HtmxRequest, posted
from forums.tokens import token_digest


@require_http_methods(["GET", "POST"])
def player(request: HtmxRequest, token: str, fight_id: str | None = None) -> HttpResponse:
    link = (
        PlayerLink.objects.filter(digest=token_digest(token))
        .select_related("character__forum")
        .first()
    )
    if link is None:
        return render(request, "combat/dead_link.html", status=404)
    character = link.character
    places = character.participations.select_related("encounter__forum")
    if fight_id:
        place: Participant | None = get_object_or_404(places, encounter__public_id=fight_id)
    elif request.method == "POST":
        raise Http404
    else:
        playable = places.filter(encounter__players_act=True, encounter__finished=False)
        place = playable.order_by("encounter__moved_at").first()
    if place is None:
        return render(request, "combat/player.html", _context(character, token))
    if request.GET.get("seen") == str(place.encounter.revision):
        return HttpResponse(status=204)

    url = reverse("combat:player", args=[token, place.encounter.public_id])
    notice = ""
    if "action" in request.POST:
        try:
            if _act(request, place):
                return redirect(url)
        except Refusal as refusal:
            notice = str(refusal)
        place = places.get(pk=place.pk)
    call = roll_call_of(place.encounter)
    form = _form(request, call, place.fighter)
    shown = seat(call, place.fighter)
    context = _context(character, token) | {"seat": shown, "url": url, "notice": notice}
    if form:
        context["form"] = form
    elif notice:
        context["typed"] = _typed(request)
    context["parts"] = _line_for_post(request, place.encounter, shown)
    return render(
        request, "combat/player.html#seat" if request.htmx else "combat/player.html", context
    )


def _act(request: HtmxRequest, place: Participant) -> bool:
    """Whether it was done. A form with mistakes is drawn again."""
    with locked(place.encounter) as encounter:
        call = roll_call_of(encounter)
        if not call.uses_links or request.POST.get("round") != str(call.sheet.draft.number):
            raise Refusal(
                _("The fight has moved on since this page was opened, so nothing was changed.")
            )
        if request.POST["action"] == "roll":
            player_roll(call=call, fighter=place.fighter)
            return True
        form = _form(request, call, place.fighter, closed_too=True)
        if form is None or not form.is_valid():
            return False
        stored = call.sheet.draft.values
        if (
            call.has_declared(place.fighter)
            and not call.may_declare(place.fighter)
            and form.values().items() <= stored.items()
        ):
            return True  # a second tap on the declaration that closed the round
        player_declare(call=call, fighter=place.fighter, values=form.values(), **form.cleaned_data)
    return True


def _form(
    request: HtmxRequest, call: RollCall, fighter: str, *, closed_too: bool = False
) -> DeclarationForm | None:
    wanted = not call.has_declared(fighter) or "change" in request.GET or request.method == "POST"
    allowed = fighter in call.acting if closed_too else call.may_declare(fighter)
    if not (wanted and allowed):
        return None
    made = call.declarations.get(fighter)
    initial = (
        {"post_url": made.post_url, "roll_for_me": made.roll_for_me}
        if made
        else {"roll_for_me": True}
    )
    return DeclarationForm(posted(request), sheet=call.sheet, fighter=fighter, initial=initial)


def _typed(request: HtmxRequest) -> list[str]:
    skipped = {"csrfmiddlewaretoken", "action", "round", "roll_for_me"}
    return [
        value for name in request.POST if name not in skipped and (value := request.POST.get(name))
    ]


def _line_for_post(request: HtmxRequest, encounter: Encounter, shown: Seat) -> Any:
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
    }
