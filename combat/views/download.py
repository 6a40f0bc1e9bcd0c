"""A fight as a file."""

import json

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from combat.display.public import PublicFight
from combat.services.transfer import fight_about, fight_document
from combat.views.lookup import public_encounter
from forums.access import is_gm


@require_safe
def download(request: HttpRequest, fight_id: str) -> HttpResponse:
    encounter = public_encounter(fight_id)
    if is_gm(request, encounter.forum):
        document = fight_document(encounter) | {"about": fight_about(encounter, for_gm=True)}
    elif not (document := PublicFight(encounter).file(with_about="about" in request.GET) or {}):
        raise PermissionDenied(_("This fight has hidden stats, so only its GMs can download it."))
    return HttpResponse(
        json.dumps(document, ensure_ascii=False, separators=(",", ":")),
        content_type="application/json; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="fight-{encounter.public_id}.json"'},
    )
