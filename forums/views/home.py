from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from forums.models import Forum, ServerSettings
from forums.services.accounts import server_has_host

FORUMS_A_PAGE = 30


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    mine = Forum.objects.run_by(request.user).order_by("pk")
    others = Forum.objects.on_front_page().exclude(pk__in=mine).order_by("pk")
    context = {
        "mine": mine,
        "others": Paginator(others, FORUMS_A_PAGE).get_page(request.GET.get("page")),
        "open_sign_up": settings.OPEN_SIGN_UP,
        "server": ServerSettings.current(),
        "has_host": server_has_host(),
    }
    return render(request, "home.html", context)
