from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from forums.accounts import sign_in_limits
from forums.http import SignedInRequest, posted
from forums.limits import MAX_NAME
from forums.models import User
from forums.services.recovery import DIGITS, digits_in, recovery_codes_like
from forums.text import one_line, search_key

PASSWORD_HELP = _("At least 8 characters. A few unrelated words make a good one.")
WRONG_CODE = _("The nickname or the code is wrong, or the code has been used.")


class NicknameField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput({"autocomplete": "username", "autocapitalize": "none"})
        super().__init__(label=_("Nickname"), max_length=MAX_NAME, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


def _new_password_field(label: Any, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


def _count_try(request: HttpRequest, username: str) -> None:
    """Before the secret is looked at, or a right guess would still be told from a wrong one."""
    if not sign_in_limits.allow_try(request, username):
        raise forms.ValidationError(
            _("Too many tries. Wait 15 minutes, then try again."), code="throttled"
        )


class SignInForm(auth_forms.AuthenticationForm):
    username = NicknameField()
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("The nickname or the password is wrong."),
    }

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        username = self.cleaned_data["username"]
        _count_try(self.request, username)
        cleaned = super().clean()
        sign_in_limits.forget_tries(self.request, username)
        return cleaned


class PasswordTwiceForm(forms.Form):
    """For a form with a `username`, and after it `password1` and `password2`.

    Its page may hold the passwords, and so must never be cached.
    """

    def full_clean(self) -> None:
        """A mistyped code or a taken nickname is no reason to type a good password twice more."""
        super().full_clean()
        names = ("password1", "password2")
        for name in names:
            self.fields[name].widget.render_value = self.errors.keys().isdisjoint(names)

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean_password2(self) -> str:
        repeated: str = self.cleaned_data["password2"]
        if repeated != self.cleaned_data.get("password1", repeated):
            raise forms.ValidationError(_("The two passwords differ."))
        return repeated


class SignUpForm(PasswordTwiceForm):
    username = NicknameField(help_text=_("The one you go by on your forum will do."))
    password1 = _new_password_field(_("Password"), PASSWORD_HELP)
    password2 = _new_password_field(_("The password again"))

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if not search_key(username):
            raise forms.ValidationError(self.fields["username"].error_messages["required"])
        if User.objects.named(username).exists():
            raise forms.ValidationError(_("This nickname is taken."))
        return username


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = _new_password_field(_("New password"), PASSWORD_HELP)
    new_password2 = _new_password_field(_("The password again"))


class ChangePasswordForm(auth_forms.PasswordChangeForm):
    new_password1 = _new_password_field(_("New password"), PASSWORD_HELP)
    new_password2 = _new_password_field(_("The password again"))


class ResetLinkForm(forms.Form):
    username = NicknameField()

    def clean_username(self) -> User:
        user = User.objects.named(self.cleaned_data["username"]).first()
        if user is None:
            raise forms.ValidationError(_("Nobody here has this nickname."))
        return user


class OwnPasswordForm(forms.Form):
    """For what somebody who finds the phone unlocked must not be able to do."""

    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: SignedInRequest) -> None:
        super().__init__(posted(request))
        self.request = request
        if request.user.is_guest:
            del self.fields["password"]

    def clean_password(self) -> None:
        user = self.request.user
        _count_try(self.request, user.username)
        if not user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("The password is wrong."))
        sign_in_limits.forget_tries(self.request, user.username)


class RecoverForm(PasswordTwiceForm):
    username = NicknameField()
    code = forms.CharField(
        label=_("Recovery code"),
        help_text=_("Any one of yours. Each works once."),
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "numeric"}),
    )
    password1 = _new_password_field(_("New password"), PASSWORD_HELP)
    password2 = _new_password_field(_("The password again"))

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.request = request

    def clean_code(self) -> str:
        digits = digits_in(self.cleaned_data["code"])
        if len(digits) != DIGITS:
            cause = _("A code has %(wanted)s digits, and this has %(found)s.")
            raise forms.ValidationError(cause % {"wanted": DIGITS, "found": len(digits)})
        return digits

    def clean(self) -> None:
        if self.errors:
            return
        username = self.cleaned_data["username"]
        _count_try(self.request, username)
        user = User.objects.named(username).first()
        if not (user and recovery_codes_like(user, self.cleaned_data["code"]).exists()):
            raise forms.ValidationError(WRONG_CODE)
        sign_in_limits.forget_tries(self.request, username)
        self.cleaned_data["user"] = user
