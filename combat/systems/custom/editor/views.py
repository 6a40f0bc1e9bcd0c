from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from forums.accounts.access import managed_forum


@require_safe
@login_required
def edit(request: HttpRequest, forum_id: str) -> HttpResponse:
    return redirect("forums:rules", managed_forum(request, forum_id).public_id)
