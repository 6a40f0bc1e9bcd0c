"""A GM goes through the applications."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from characters.applications.services import application_relink, application_review
from characters.models import Application
from characters.sheets.forms import ReviewForm
from characters.views.access import managed
from characters.views.live import merged_form, sheet_page, uploaded_portrait
from characters.views.public import portrait_response
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, absolute_url
from forums.models import Forum
from forums.saving import links_made, saving
from forums.text import one_line
from forums.tokens import link_opens

APPLICATIONS_A_PAGE = 50


@require_http_methods(["GET", "POST"])
@login_required
def queue(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if request.method == "POST":
        with saving(request, forum) as save:
            if "gate" in request.POST:
                is_open = request.POST["gate"] == "open"
                Forum.objects.filter(pk=forum.pk).update(applications_open=is_open)
            else:
                ticked = [one_line(public_id) for public_id in request.POST.getlist("application")]
                forum.application_set.filter(public_id__in=ticked).delete()
            return save.done(request.path)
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
    if application.character and request.method == "GET":
        return redirect(application.character)
    portrait, verdict = uploaded_portrait(request), request.POST.get("verdict", "")
    with saving(request, application.forum, application) as save:
        form = merged_form(save, ReviewForm, application, portrait)
        if application.character and save.is_asked and form.merge and form.merge.is_as_stored:
            return redirect(application.character)
        # A verdict is on what the GM has read, so any change since then is shown first.
        held = bool(verdict and form.merge and form.merge.news and not application.character)
        if save.may_go_on and not held and form.is_valid():
            try:
                application_review(
                    application=application,
                    details=form.details(),
                    sheet_data=form.sheet_data,
                    status=verdict if verdict in Application.Status.values else application.status,
                    user=request.user,
                    version=form.cleaned_data["version"],
                    is_finished="add" not in request.POST,
                )
            except Refusal as refusal:
                form.refuse(refusal, version=application.version)
            else:
                status = application.get_status_display().lower()
                news = _("%(name)s's application: %(status)s.")
                news %= {"name": application.name, "status": status}
                return save.done(_after_review(request, application, form), say=news)
    return sheet_page(
        request, "characters/review.html", form, is_gm=True, application=application, held=held
    )


def _after_review(request: SignedInRequest, application: Application, form: ReviewForm) -> str:
    forum_id, kind = application.forum.public_id, request.POST.get("add")
    if application.character:
        waiting = application.forum.application_set.filter(status=Application.Status.WAITING)
        if not waiting.exists():  # Otherwise the GM goes on with the queue.
            return application.character.get_absolute_url()
    if kind in form.sheets.kinds:
        query = {"for": application.public_id}
        return reverse("characters:new_entry", args=[forum_id, kind], query=query)
    return reverse("characters:applications", args=[forum_id])


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def relink(request: SignedInRequest, application_id: str) -> HttpResponse:
    application = managed(request, Application, application_id)
    if request.method == "POST":
        with saving(request, application) as save:
            token = application_relink(application=application)
            made = {"application": reverse("characters:application", args=[token])}
            if response := save.done_with_links(made):
                return response
    path = links_made(request).get("application", "")
    works = link_opens(path, application.token_digest)
    context = {
        "forum": application.forum,
        "is_gm": True,
        "application": application,
        "link": absolute_url(request, path) if works else "",
    }
    return render(request, "characters/relinked.html", context)


@require_safe
@login_required
def portrait(request: SignedInRequest, application_id: str) -> HttpResponse:
    return portrait_response(managed(request, Application, application_id))
