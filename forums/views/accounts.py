"""Signing in, and passwords. Django's own views do the delicate parts."""

from typing import Any

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from forums.forms.accounts import ChangePasswordForm, NewPasswordForm, ResetLinkForm, SignInForm
from forums.http import SignedInRequest, absolute_url
from forums.services.accounts import invitation_create, user_reset_path
from forums.sign_in_limits import remember_browser


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(open_sign_up=settings.OPEN_SIGN_UP, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.get_user().username)
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = 429
        return response


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):  # type: ignore[type-arg]
    form_class = ChangePasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = _("The password is changed, and your other devices are signed out.")


class ResetPassword(SuccessMessageMixin, auth_views.PasswordResetConfirmView):  # type: ignore[type-arg]
    form_class = NewPasswordForm
    template_name = "accounts/password.html"
    post_reset_login = True
    success_url = ChangePassword.success_url
    success_message = ChangePassword.success_message

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.user.username)
        return response

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not self.validlink:
            return render(self.request, "accounts/dead_link.html", status=404)
        return super().render_to_response(context, **kwargs)


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def host(request: SignedInRequest) -> HttpResponse:
    """The links that a server with no mail hands out through its host."""
    if not request.user.is_host:
        raise PermissionDenied(_("Only the server's host can do this."))
    form = ResetLinkForm(request.POST if "username" in request.POST else None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        user = form.cleaned_data["username"]
        context["reset_link"] = absolute_url(request, user_reset_path(user))
    elif "invite" in request.POST:
        context["invitation_link"] = absolute_url(request, invitation_create(forum=None))
    return render(request, "accounts/host.html", context)
