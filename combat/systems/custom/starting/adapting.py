"""The page on which a forum leaves a built-in system for its editable copy."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.systems.custom.publishing.moving import Move, forum_move
from combat.systems.custom.starting.adapted import lacking_from
from forums.accounts.access import owned_forum
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.saving import saving
from forums.services.system_versions import rules_changed_meanwhile
from forums.systems import house_rule_changes

SHEETS_SHOWN = 20


@require_http_methods(["GET", "POST"])
@login_required
def adapt(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    if forum.has_defined_system:  # as from an old tab
        return redirect("systems:edit", forum_id)
    if forum.game_system.adapted is None:
        raise Http404
    context = {
        "forum": forum,
        "is_gm": True,
        "lacks": lacking_from(forum.game_system.adapted.definition),
        "house_rules": house_rule_changes(forum.rulebook, forum.rules),
    }
    try:
        move = Move(forum)
        losses = move.losses()
        context |= {
            "copy": move.ruleset.digest,
            "general": losses.general,
            "sheets": losses.sheets[:SHEETS_SHOWN],
            "more_sheets": len(losses.sheets[SHEETS_SHOWN:]),
        }
        if request.method == "POST":
            # The house rules and the catalogue go into the copy, so they must be as they were seen.
            if request.POST.get("copy") != move.ruleset.digest:
                raise rules_changed_meanwhile()
            with saving(request, forum) as save:
                forum_move(forum=forum, user=request.user)
                news = _("The forum now plays its own copy. Change whatever you like.")
                return save.done("systems:edit", forum_id, say=news)
    except Refusal as refusal:
        context["refusal"] = str(refusal)
    return render(request, "systems/starting/adapt.html", context)
