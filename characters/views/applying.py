"""A player applies with a character, and follows the application at a private link."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_safe

from characters.applications import application_amend, application_submit
from characters.forms import ApplicationForm, holder_form
from characters.models import Application
from characters.sheets import Sheets
from characters.views.live import is_saving, sheet_page
from characters.views.public import portrait_response
from forums.access import is_gm, public_forum
from forums.errors import Refusal
from forums.http import HtmxRequest, absolute_url, posted
from forums.throttle import allow, client_address
from forums.tokens import new_token, token_digest

UPLOADS_HOURLY = 30


@require_http_methods(["GET", "POST"])
@cache_control(private=True)
def apply(request: HtmxRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    for_gm = is_gm(request, forum)
    if not forum.applications_open and request.method == "GET":
        return render(request, "characters/closed.html", {"forum": forum, "is_gm": for_gm})
    form = _form(request, Application(forum=forum))
    nonce = request.POST.get("nonce") or new_token()
    if is_saving(request) and form.is_valid():
        # The same form sent twice leads to the same link, which only this server can work out.
        seed = f"{forum.pk} {nonce} {form.cleaned_data['name']}"
        token = salted_hmac("application", seed, algorithm="sha256").hexdigest()[:40]
        try:
            application_submit(
                forum=forum,
                details=form.details(),
                dossier=form.dossier,
                token=token,
                address=client_address(request),
            )
        except Refusal as refusal:
            form.refuse(refusal, version=0)
        else:
            return redirect("characters:application", token)
    return sheet_page(request, "characters/apply.html", form, is_gm=for_gm, nonce=nonce)


@require_safe
def status(request: HttpRequest, token: str) -> HttpResponse:
    application = _application(token)
    sheets = Sheets(application.forum)
    context = {
        "forum": application.forum,
        "is_gm": is_gm(request, application.forum),
        "application": application,
        "summary": sheets.summary(sheets.read(application)),
        "token": token,
        "link": absolute_url(request, request.path),
    }
    return render(request, "characters/application.html", context)


@require_http_methods(["GET", "POST"])
def amend(request: HtmxRequest, token: str) -> HttpResponse:
    application = _application(token)
    if not application.is_open and request.method == "GET":
        return redirect("characters:application", token)
    form = _form(request, application)
    if is_saving(request) and form.is_valid():
        try:
            application_amend(
                application=application,
                details=form.details(),
                dossier=form.dossier,
                version=form.cleaned_data["version"],
            )
        except Refusal as refusal:
            form.refuse(refusal, version=application.version)
        else:
            messages.success(request, _("The GM now has your changes."))
            return redirect("characters:application", token)
    for_gm = is_gm(request, application.forum)
    return sheet_page(request, "characters/apply.html", form, is_gm=for_gm, application=application)


@require_safe
def portrait(request: HttpRequest, token: str) -> HttpResponse:
    return portrait_response(_application(token))


def _application(token: str) -> Application:
    applications = Application.objects.select_related("forum")
    return get_object_or_404(applications, token_digest=token_digest(token))


def _form(request: HttpRequest, application: Application) -> ApplicationForm:
    """Decoding a picture is the one costly thing that a stranger can ask for, so it is rationed."""
    key = f"portrait:{client_address(request)}"
    if not request.FILES or allow(key, limit=UPLOADS_HOURLY, per=timedelta(hours=1)):
        return holder_form(ApplicationForm, application, posted(request), request.FILES)
    form = holder_form(ApplicationForm, application, request.POST)
    form.add_error(
        "portrait", _("Too many uploads. Send it without a portrait, and add one later.")
    )
    return form
