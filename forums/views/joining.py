"""The ways to get an account: by invitation or, where the server allows it, by signing up."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from forums.accounts import throttle
from forums.accounts.admission import by_invitation
from forums.errors import Refusal
from forums.forms.accounts import SignUpForm
from forums.http import posted
from forums.models import Forum, Invitation, User
from forums.saving import saving
from forums.services.accounts import (
    invitation_accept,
    invitation_find,
    server_has_host,
    user_register,
    user_unsaved,
)
from forums.services.leaving import trial_keep

SIGN_UPS_AN_HOUR = 5


@require_http_methods(["GET", "POST"])
@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise by_invitation()
    if request.user.is_authenticated and not request.user.is_guest:
        # After Back, or in an old tab. A second account would hide the first one's forums.
        messages.info(request, _("You are already signed in as %(name)s.") % {"name": request.user})
        return redirect("home")
    return _new_account(request, None)


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, because messengers open links to draw a preview."""
    found = invitation_find(token)
    if found is None:
        return render(request, "accounts/dead_link.html", status=404)
    if found.forum and request.user.is_authenticated and not request.user.is_guest:
        return _join(request, found, found.forum, request.user)
    return _new_account(request, found)


def bring_trial(request: HttpRequest, user: User) -> Forum | None:
    """If a guest is signing in, their trial becomes this account's. Gives its newest forum."""
    guest = request.user
    if not (guest.is_authenticated and guest.is_guest):
        return None
    if not (kept := trial_keep(guest=guest, user=user)):
        return None
    news = _("Your trial is now a forum of your own. You can rename it in its settings.")
    transaction.on_commit(lambda: messages.success(request, news))
    return kept[-1]


def _join(request: HttpRequest, found: Invitation, forum: Forum, user: User) -> HttpResponse:
    if forum.memberships.filter(user=user).exists():
        messages.info(request, _("You already run this forum. The link is still unused."))
        return redirect("forums:team", forum.public_id)
    if request.method != "POST":
        return render(request, "accounts/join.html", {"invited_to": forum})
    try:
        with saving(request) as save:
            invitation_accept(invitation=found, user=user)
            return save.done("combat:list", forum.public_id)
    except Refusal:
        return render(request, "accounts/dead_link.html", status=404)


def _new_account(request: HttpRequest, found: Invitation | None) -> HttpResponse:
    form = SignUpForm(posted(request))
    forum = found.forum if found else None
    if form.is_valid():
        username, password = form.cleaned_data["username"], form.cleaned_data["password1"]
        try:
            if found is None:
                _count_sign_up(request)
            user = user_unsaved(username=username, password=password)
            with saving(request) as save:
                user_register(user=user, invitation=found)
                kept = bring_trial(request, user)
                if first_seen := forum or kept:
                    return save.done("combat:list", first_seen.public_id, signs_in=user)
                return save.done("forums:new", signs_in=user)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    first = found is not None and forum is None and not server_has_host()
    context = {"form": form, "invited_to": forum, "first": first}
    return render(request, "accounts/sign_up.html", context)


def _count_sign_up(request: HttpRequest) -> None:
    key = f"sign-up {throttle.client_address(request)}"
    if not throttle.allow(key, limit=SIGN_UPS_AN_HOUR, per=timedelta(hours=1)):
        raise Refusal(_("Too many accounts have come from your address. Try again in an hour."))
