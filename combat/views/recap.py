from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from combat.recap.forms import PeriodForm
from combat.recap.periods import usual_periods
from combat.recap.post import Recap
from combat.recap.sections import SECTIONS
from forums.accounts.access import managed_forum
from forums.http import SignedInRequest, absolute_url


@require_safe
@login_required
def recap(request: SignedInRequest, forum_id: str) -> HttpResponse:
    """Nothing is stored: the dates and the parts left out are in the address."""
    forum = managed_forum(request, forum_id)
    form = PeriodForm(request.GET, today=forum.today())
    context: dict[str, Any] = {
        "forum": forum,
        "is_gm": True,
        "form": form,
        "periods": usual_periods(forum.today()),
    }
    if form.is_valid():
        found = Recap(forum, form.period, absolute_url(request, "/"))
        # A part that the last page had no box for, as nothing had happened in it, is kept.
        without = set(request.GET.getlist("offered")) - set(request.GET.getlist("with"))
        context |= {
            "period": form.period,
            "sections": [(key, SECTIONS[key].title, key not in without) for key in found.lines],
            "parts": found.post(without=without),
        }
    return render(request, "combat/recap.html", context)
