"""The pages that belong to no forum."""

from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from forums.views import accounts, home, hosting, joining, own_account

urlpatterns = [
    path("", home.home, name="home"),
    path("language/", set_language, name="set_language"),
    path("sign-in/", accounts.SignIn.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("sign-up/", joining.sign_up, name="sign_up"),
    path("password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("recover/", own_account.recover, name="recover"),
    path("account/", own_account.account, name="account"),
    path("account/codes/", own_account.recovery_codes, name="recovery_codes"),
    path("account/delete/", own_account.delete, name="delete_account"),
    path("accounts/", accounts.host, name="host"),
    path("host/forums/", hosting.forums, name="host_forums"),
    path("host/accounts/", hosting.accounts, name="host_accounts"),
    path("host/accounts/<int:number>/", hosting.account, name="host_account"),
    path("host/quotas/", hosting.quotas, name="host_quotas"),
    path("k/join/<slug:token>/", joining.invitation, name="invitation"),
    path(
        "k/reset/<slug:uidb64>/<slug:token>/",
        accounts.ResetPassword.as_view(),
        name="password_reset",
    ),
]
