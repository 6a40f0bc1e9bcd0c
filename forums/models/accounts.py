from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from forums.limits import MAX_NAME
from forums.text import search_key
from forums.tokens import token_digest


def name_digest(username: str) -> str:
    """Equal for «Ёж» and «еж», on every database, and of one length however folding expands."""
    return token_digest(search_key(username))


class UserManager(BaseUserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        # Accounts from 0.1.0 may differ only in invisible characters. Each keeps its own spelling.
        exact = self.filter(username=username)
        return exact if exact.exists() else self.filter(name_digest=name_digest(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(
        self, username: str, password: str | None = None, *, is_host: bool = False
    ) -> "User":
        user = self.model(username=username, is_host=is_host)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, is_host=True)


class User(AbstractBaseUser):
    """A game master. Players have no accounts, and nobody is asked for an email address."""

    username = models.CharField(_("Nickname"), max_length=MAX_NAME, unique=True)
    name_digest = models.CharField(max_length=64, unique=True, editable=False)
    # The host runs the server: they invite newcomers and make password-reset links.
    is_host = models.BooleanField(default=False)
    # Part of a password-reset link's signature, so that a new link ends the earlier one.
    resets_made = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # By the host. The account can then only read, export and delete.
    suspended = models.BooleanField(default=False)
    # The figures that the host has set for this account alone, by `Quota`'s names.
    quota = models.JSONField(default=dict, blank=True)
    # Only a guest has it: a visitor who is trying a fight, and has no nickname or password yet.
    trial_ends = models.DateTimeField(null=True, blank=True, db_index=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_digest = self.name_digest or name_digest(self.username)
        super().save(*args, **kwargs)

    @property
    def is_guest(self) -> bool:
        return self.trial_ends is not None

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """Django signs out whoever is not."""
        return self.trial_ends is None or self.trial_ends > timezone.now()


class RecoveryCode(models.Model):
    """Sets a new password, once. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="recovery_codes")
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Recovery code of {self.user}"


class Throttle(models.Model):
    """How often something was tried in the current period."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.expires}"
