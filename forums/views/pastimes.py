"""The one page on which a forum that only fights learns what else there is."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from forums.accounts.access import managed_forum
from forums.http import SignedInRequest
from forums.pastimes import PASTIMES


@require_safe
@login_required
def pastimes(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    listed = [(pastime, pastime.route_for(forum)) for pastime in PASTIMES]
    context = {"forum": forum, "is_gm": True, "pastimes": listed}
    return render(request, "forums/pastimes.html", context)
