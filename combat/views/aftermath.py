from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.services.aftermath import aftermath_enact, aftermath_forms
from combat.views.lookup import gm_context, locked_for, managed_encounter
from forums.errors import Refusal, Stale
from forums.http import SignedInRequest, posted
from forums.markup.lists import listed_text


@require_http_methods(["GET", "POST"])
@login_required
def aftermath(request: SignedInRequest, fight_id: str) -> HttpResponse:
    """Preview what a finished fight does to the sheets, and apply it."""
    encounter = managed_encounter(request, fight_id)
    if not encounter.finished or encounter.aftermath is not None:
        return redirect(encounter.gm_url)
    forms = aftermath_forms(encounter, posted(request))
    if "apply" in request.POST and all(form.is_valid() for form in forms.values()):
        try:
            with locked_for(request, encounter) as fresh:
                aftermath_enact(encounter=fresh, forms=forms, user=request.user)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            if isinstance(refusal, Stale):  # The rewards on that page may be another winner's.
                return redirect(request.path)
        else:
            messages.success(request, _("The outcome is on the sheets."))
            return redirect(encounter.gm_url)
    shown = [
        form for form in forms.values() if form.fields or form.changes() or form.partly_counted
    ]
    untouched = listed_text(form.character.name for form in forms.values() if form not in shown)
    context = gm_context(encounter, forms=shown, untouched=untouched)
    return render(request, "combat/aftermath.html", context)
