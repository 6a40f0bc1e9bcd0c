"""Signing in, and passwords. Django's own views do the delicate parts."""

from typing import Any

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from forums.accounts.access import require_host
from forums.errors import Refusal
from forums.forms.accounts import ChangePasswordForm, NewPasswordForm, ResetLinkForm, SignInForm
from forums.http import SignedInRequest, absolute_url
from forums.models import ServerSettings, User
from forums.saving import links_made, saving
from forums.services.accounts import (
    invitation_create,
    invitation_find,
    live_invitations,
    reset_tokens,
    user_reset_path,
)
from forums.text import one_line
from forums.tokens import token_in
from forums.views.joining import bring_trial


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        server = ServerSettings.current()
        return super().get_context_data(open_sign_up=settings.OPEN_SIGN_UP, server=server, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            with saving(self.request) as save:
                bring_trial(self.request, form.get_user())
                return save.done(self.get_success_url(), signs_in=form.get_user())
        except Refusal as refusal:
            way_out = _("To sign in without the trial, end it first in the account menu.")
            form.add_error(None, str(refusal))
            form.add_error(None, way_out)
            return self.form_invalid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = 429
        return response


class ChangePassword(auth_views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/password.html"

    def form_valid(self, form: Any) -> HttpResponse:
        return _store_password(self.request, form.save(commit=False))


class ResetPassword(auth_views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/password.html"
    token_generator = reset_tokens

    def form_valid(self, form: Any) -> HttpResponse:
        del self.request.session[auth_views.INTERNAL_RESET_SESSION_TOKEN]
        return _store_password(self.request, form.save(commit=False))

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not self.validlink:
            return render(self.request, "accounts/dead_link.html", status=404)
        return super().render_to_response(context, **kwargs)


def _store_password(request: HttpRequest, user: User) -> HttpResponse:
    with saving(request) as save:
        user.save(update_fields=["password"])
        news = _("The password is changed, and your other devices are signed out.")
        # Whoever knew the old password could have made them.
        if user.recovery_codes.all().delete()[0]:
            news += " " + _("Your recovery codes no longer work: make new ones.")
        return save.done("home", say=news, signs_in=user)


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def host(request: SignedInRequest) -> HttpResponse:
    """The links that a server with no mail hands out through its host."""
    require_host(request)
    form = ResetLinkForm(request.POST if "username" in request.POST else None)
    invitations = live_invitations().filter(forum=None)
    with saving(request) as save:
        made = {}
        if form.is_valid():
            user = form.cleaned_data["username"]
            made = {"reset": user_reset_path(user), "nickname": user.username}
        elif "invite" in request.POST:
            made = {"invitation": invitation_create(forum=None)}
        elif "revoke" in request.POST:
            invitations.filter(public_id=one_line(request.POST["revoke"])).delete()
            return save.done("host", say=_("The link no longer works."))
        if made and (response := save.done_with_links(made)):
            return response
    context = {"form": form, "invitations": invitations, **_still_working(request)}
    return render(request, "accounts/host.html", context)


def _still_working(request: HttpRequest) -> dict[str, Any]:
    made = links_made(request)
    if "invitation" in made and (found := invitation_find(token_in(made["invitation"]))):
        return {"invitation_link": absolute_url(request, made["invitation"]), "made": found}
    user = User.objects.named(made["nickname"]).first() if "reset" in made else None
    if user and reset_tokens.check_token(user, token_in(made["reset"])):
        return {"reset_link": absolute_url(request, made["reset"]), "reset_for": user.username}
    return {}
