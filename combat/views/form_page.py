"""The shape that a fight's small forms share: one page, one locked change, then back."""

from collections.abc import Callable
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from combat.models import Encounter
from combat.services.locking import Repeat
from combat.views.lookup import gm_context, locked_for
from forums.errors import Refusal, Stale


def form_page(
    request: HttpRequest,
    encounter: Encounter,
    form: BaseForm,
    change: Callable[[Encounter], object],
    *,
    back: str,
    template: str = "combat/form.html",
    **context: Any,
) -> HttpResponse:
    """A refused or stale form comes back with what was typed, drawn from the present version."""
    if form.is_valid():
        try:
            with locked_for(request, encounter) as fresh:
                change(fresh)
        except Repeat:
            return redirect(back)
        except Stale as stale:
            form.add_error(None, stale_words(stale))
        except Refusal as refusal:
            form.add_error(None, refusal.cause)
        else:
            return redirect(back)
    return render(request, template, gm_context(encounter, form=form, back=back, **context))


def stale_words(stale: Stale) -> str:
    return f"{stale} " + _("Check the form, and send it again.")
