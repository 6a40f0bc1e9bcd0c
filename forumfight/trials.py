"""“Try a fight”: a private forum with one fight, for a visitor who has no account."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.sheets.fighters import character_fighter
from characters.sheets.reading import Sheets
from characters.sheets.services import character_create
from combat.models import Encounter
from combat.services.encounters import Entrant, encounter_create
from forums.accounts import throttle
from forums.accounts.admission import by_invitation
from forums.errors import Refusal
from forums.forms.forums import time_zone_choices
from forums.models import Forum, ServerSettings, User
from forums.saving import saving
from forums.services.team import forum_create
from forums.systems import GameSystem, all_systems
from forums.tokens import new_public_id

TRIAL_LIFE = timedelta(days=7)
# A mobile operator puts many phones behind one address.
TRIALS_AN_HOUR = 10


@require_http_methods(["GET", "POST"])
@never_cache
def try_a_fight(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise by_invitation()
    user = request.user
    if user.is_authenticated and not user.is_guest:
        return redirect("forums:new")
    systems, refusal = {each.key: each for each in all_systems() if each.demo}, ""
    if system := systems.get(request.POST.get("system", "")):
        zone = request.POST.get("time_zone", "")
        try:
            with saving(request) as save:
                guest = user if user.is_authenticated else _new_guest(request)
                fight = trial_begin(guest=guest, system=system, time_zone=zone)
                return save.done(fight.gm_url, signs_in=guest)
        except Refusal as refused:
            refusal = str(refused)
    elif request.method == "POST":
        refusal = _("Choose a combat system.")
    return render(request, "accounts/try.html", {"systems": systems, "refusal": refusal})


def _new_guest(request: HttpRequest) -> User:
    now = timezone.now()
    if User.objects.filter(trial_ends__gt=now).count() >= ServerSettings.current().most_trials:
        raise Refusal(_("The server has no room for another trial now. You can create an account."))
    key = f"trial {throttle.client_address(request)}"
    if not throttle.allow(key, limit=TRIALS_AN_HOUR, per=timedelta(hours=1)):
        raise Refusal(_("Too many trials have come from your address. Try again in an hour."))
    name = _("Guest %(code)s") % {"code": new_public_id()[:8]}
    guest = User(username=name, trial_ends=now + TRIAL_LIFE)
    guest.set_unusable_password()
    guest.save()
    return guest


@transaction.atomic
def trial_begin(*, guest: User, system: GameSystem, time_zone: str) -> Encounter:
    """Two sheets and no more, so that there is little to clear away if the forum is kept."""
    forum = Forum(
        name=_("My forum"),
        system=system.key,
        language=get_language() or settings.LANGUAGE_CODE,
        time_zone=time_zone if time_zone in dict(time_zone_choices()) else "UTC",
        listed=False,
    )
    forum_create(forum=forum, owner=guest)
    sheets, entrants = Sheets(forum), []
    roles = system.demo.cast(sheets.today).characters
    for side, name, role in zip("12", (_("Heron"), _("Marten")), roles, strict=False):
        character = character_create(
            forum=forum,
            details={"name": name, "gender": "f"},
            sheet_data=sheets.sheet_data(sheets.load(role.build), []),
            user=guest,
        )
        entrants.append(Entrant(character_fighter(character), side, character))
    return encounter_create(forum=forum, entrants=entrants)
