from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from forums.http import SignedInRequest


@require_safe
@login_required
def inbox(request: SignedInRequest) -> HttpResponse:
    return redirect("home")
