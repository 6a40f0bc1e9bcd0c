"""A GM's own account: what it uses, the way back into it, and its end."""

from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from forums.errors import Refusal, Stale
from forums.forms.accounts import WRONG_CODE, OwnPasswordForm, RecoverForm
from forums.http import SignedInRequest
from forums.models import Forum
from forums.saving import links_made, saving
from forums.services.leaving import is_last_host, shared_forums, user_delete
from forums.services.recovery import recovery_codes_like, recovery_codes_make
from forums.text import one_line
from forums.views.joining import bring_trial


@require_safe
@login_required
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    return render(request, "accounts/account.html", {"left": request.user.recovery_codes.count()})


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
@sensitive_post_parameters()
def recovery_codes(request: SignedInRequest) -> HttpResponse:
    user, form = request.user, OwnPasswordForm(request)
    if form.is_valid():
        with saving(request, user) as save:
            made = {"codes": " ".join(recovery_codes_make(user=user))}
            if response := save.done_with_links(made):
                return response
    codes = links_made(request).get("codes", "").split()
    context = {
        "form": form,
        "codes": [code for code in codes if recovery_codes_like(user, code).exists()],
        "left": user.recovery_codes.count(),
    }
    return render(request, "accounts/recovery_codes.html", context)


@require_http_methods(["GET", "POST"])
@never_cache
@sensitive_post_parameters()
def recover(request: HttpRequest) -> HttpResponse:
    form = RecoverForm(request)
    if form.is_valid():
        user = form.cleaned_data["user"]
        user.set_password(form.cleaned_data["password1"])
        try:
            with saving(request) as save:
                # Of two who send one code together, only one deletes the row.
                if not recovery_codes_like(user, form.cleaned_data["code"]).delete()[0]:
                    raise Refusal(WRONG_CODE)
                user.save(update_fields=["password"])
                bring_trial(request, user)
                news = _("The password is changed, and your other devices are signed out.")
                return save.done("account", say=news, signs_in=user)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "accounts/recover.html", {"form": form})


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
@sensitive_post_parameters()
def delete(request: SignedInRequest) -> HttpResponse:
    user, form = request.user, OwnPasswordForm(request)
    owned = Forum.objects.owned_by(user).order_by("pk")
    if form.is_valid():
        try:
            with saving(request, user) as save:
                if owned.exclude(
                    public_id__in=one_line(request.POST.get("shown", "")).split()
                ).exists():
                    raise Stale(_("You own a forum that this page did not show. Look again."))
                user_delete(user=user)
                logout(request)
                news = (
                    _("The trial is deleted.") if user.is_guest else _("Your account is deleted.")
                )
                return save.done("home", say=news)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "owned": owned,
        "shared": shared_forums(user),
        "is_last_host": is_last_host(user),
    }
    return render(request, "accounts/delete.html", context)
