"""A GM goes through the applications."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from characters.applications import application_relink, application_review
from characters.forms import ReviewForm, holder_form
from characters.models import Application
from characters.views.access import managed
from characters.views.live import is_saving, sheet_page
from characters.views.public import portrait_response
from forums.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, absolute_url, posted
from forums.models import Forum
from forums.text import one_line

APPLICATIONS_A_PAGE = 50


@require_http_methods(["GET", "POST"])
@login_required
def queue(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if request.method == "POST":
        if "gate" in request.POST:
            is_open = request.POST["gate"] == "open"
            Forum.objects.filter(pk=forum.pk).update(applications_open=is_open)
        else:
            ticked = [one_line(public_id) for public_id in request.POST.getlist("application")]
            forum.application_set.filter(public_id__in=ticked).delete()
        return redirect(request.path)
    # Those who wait come first, the longest-waiting on top; then the rest, newest first.
    waiting_since = Case(When(status=Application.Status.WAITING, then=F("created")))
    ordered = forum.application_set.order_by(waiting_since.asc(nulls_last=True), "-pk")
    context = {
        "forum": forum,
        "is_gm": True,
        "page": Paginator(ordered, APPLICATIONS_A_PAGE).get_page(request.GET.get("page")),
        "link": absolute_url(request, reverse("characters:apply", args=[forum_id])),
    }
    return render(request, "characters/queue.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def review(request: SignedInRequest, application_id: str) -> HttpResponse:
    application = managed(request, Application, application_id)
    if application.character and not request.htmx:
        return redirect(application.character)
    form = holder_form(ReviewForm, application, posted(request), request.FILES)
    if is_saving(request) and form.is_valid():
        verdict = request.POST.get("verdict", "")
        try:
            application_review(
                application=application,
                details=form.details(),
                dossier=form.dossier,
                status=verdict if verdict in Application.Status.values else application.status,
                user=request.user,
                version=form.cleaned_data["version"],
            )
        except Refusal as refusal:
            form.refuse(refusal, version=application.version)
        else:
            messages.success(request, f"{application.name}: {application.get_status_display()}")
            if application.character:
                return redirect(application.character)
            return redirect("characters:applications", application.forum.public_id)
    return sheet_page(request, "characters/review.html", form, is_gm=True, application=application)


@require_POST
@login_required
@never_cache
def relink(request: SignedInRequest, application_id: str) -> HttpResponse:
    application = managed(request, Application, application_id)
    path = reverse("characters:application", args=[application_relink(application=application)])
    context = {
        "forum": application.forum,
        "is_gm": True,
        "application": application,
        "link": absolute_url(request, path),
    }
    return render(request, "characters/relinked.html", context)


@require_safe
@login_required
def portrait(request: SignedInRequest, application_id: str) -> HttpResponse:
    return portrait_response(managed(request, Application, application_id))
