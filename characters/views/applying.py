"""A player applies with a character, and follows the application at a private link."""

from datetime import timedelta
from difflib import SequenceMatcher

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_safe

from characters.applications.services import application_amend, application_submit
from characters.ledger.fields import extras_shown
from characters.models import Application
from characters.sheets.forms import ApplicationForm, Upload
from characters.sheets.reading import Sheets
from characters.views.live import merged_form, sheet_page, uploaded_portrait
from characters.views.public import portrait_response
from forums.accounts.access import is_gm, public_forum
from forums.accounts.throttle import allow, client_address
from forums.errors import Refusal
from forums.http import HtmxRequest, absolute_url
from forums.models import Forum
from forums.saving import Save, saving
from forums.text import search_key
from forums.tokens import new_token, token_digest

UPLOADS_HOURLY = 30


@require_http_methods(["GET", "POST"])
@cache_control(private=True)
def apply(request: HtmxRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    for_gm = is_gm(request, forum)
    if not forum.applications_open and request.method == "GET":
        return render(request, "characters/closed.html", {"forum": forum, "is_gm": for_gm})
    # For a second character, the button brings a nonce of its own.
    nonce = request.POST.get("another") or request.POST.get("nonce") or new_token()
    token, portrait = _token(forum, nonce), _rationed_portrait(request)
    context = {"is_gm": for_gm, "nonce": nonce}
    with saving(request, forum) as save:
        # Sent from this page before: the player has gone Back to correct it.
        sent = forum.application_set.filter(token_digest=token_digest(token)).first()
        if sent and _is_of_somebody_else(request, sent):
            context |= {"sent_before": sent.name, "another": new_token()}
            sent = None
        application = sent or Application(forum=forum)
        as_typed = "instead" in request.POST
        form = merged_form(save, ApplicationForm, application, portrait, as_typed=as_typed)
        if sent and form.merge and form.merge.is_as_stored and save.is_asked and not portrait:
            return save.done("characters:application", token)
        if save.may_go_on and "sent_before" not in context and form.is_valid():
            if sent:
                # The blank form was drawn before the first version, which it made itself.
                version = None if as_typed else form.cleaned_data["version"] or 1
                response = _amend(save, form, sent, token, version)
            else:
                response = _submit(save, form, forum, token)
            if response:
                return response
    return sheet_page(request, "characters/apply.html", form, **context)


def _token(forum: Forum, nonce: str) -> str:
    """One drawing of the form leads to one link, which only this server can work out."""
    return salted_hmac("application", f"{forum.pk} {nonce}", algorithm="sha256").hexdigest()[:40]


def _is_of_somebody_else(request: HttpRequest, sent: Application) -> bool:
    """Back is also a way to a second character, which must not replace the first unasked."""

    def is_rewritten(name: str) -> bool:
        old, new = (search_key(text)[:200] for text in (getattr(sent, name), typed.get(name, "")))
        return SequenceMatcher(None, old, new).ratio() < 0.5

    typed = request.POST
    if "instead" in typed or not sent.description:
        return False
    return is_rewritten("name") and is_rewritten("description")


def _submit(save: Save, form: ApplicationForm, forum: Forum, token: str) -> HttpResponse | None:
    try:
        application_submit(
            forum=forum,
            details=form.details(),
            sheet_data=form.sheet_data,
            token=token,
            address=client_address(save.request),
        )
    except Refusal as refusal:
        form.refuse(refusal, version=0)
        return None
    return save.done("characters:application", token)


def _amend(
    save: Save, form: ApplicationForm, application: Application, token: str, version: int | None
) -> HttpResponse | None:
    try:
        application_amend(
            application=application,
            details=form.details(),
            sheet_data=form.sheet_data,
            version=version,
        )
    except Refusal as refusal:
        form.refuse(refusal, version=application.version)
        return None
    return save.done("characters:application", token, say=_("The GM now has your changes."))


@require_safe
def status(request: HttpRequest, token: str) -> HttpResponse:
    application = _application(token)
    sheets = Sheets(application.forum)
    seen = (field for field in sheets.extra_fields if field.public or field.applicant_fills)
    context = {
        "forum": application.forum,
        "is_gm": is_gm(request, application.forum),
        "application": application,
        "summary": sheets.summary(sheets.read(application)),
        "extras": extras_shown(seen, application.extras),
        "token": token,
        "link": absolute_url(request, request.path),
    }
    return render(request, "characters/application.html", context)


@require_http_methods(["GET", "POST"])
def amend(request: HtmxRequest, token: str) -> HttpResponse:
    application = _application(token)
    if not application.is_open and request.method == "GET":
        return redirect("characters:application", token)
    portrait = _rationed_portrait(request)
    with saving(request, application.forum, application) as save:
        form = merged_form(save, ApplicationForm, application, portrait)
        if save.may_go_on and form.is_valid():
            version = form.cleaned_data["version"]
            if response := _amend(save, form, application, token, version):
                return response
    for_gm = is_gm(request, application.forum)
    return sheet_page(request, "characters/apply.html", form, is_gm=for_gm, application=application)


@require_safe
def portrait(request: HttpRequest, token: str) -> HttpResponse:
    return portrait_response(_application(token))


def _application(token: str) -> Application:
    applications = Application.objects.select_related("forum")
    return get_object_or_404(applications, token_digest=token_digest(token))


def _rationed_portrait(request: HttpRequest) -> Upload | None:
    """Decoding a picture is the one costly thing that a stranger can ask for."""
    key = f"portrait:{client_address(request)}"
    if not request.FILES or allow(key, limit=UPLOADS_HOURLY, per=timedelta(hours=1)):
        return uploaded_portrait(request)
    return Upload(problem=_("Too many uploads. Send it without a portrait, and add one later."))
