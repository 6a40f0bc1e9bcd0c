"""Accounts, and the one-time links that stand in for email."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.models import Forum, Invitation, Membership, User
from forums.tokens import new_token, token_digest

INVITATION_LIFE = timedelta(days=7)


class ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        count = f" {user.resets_made}" if user.resets_made else ""
        return super()._make_hash_value(user, timestamp) + count


reset_tokens = ResetTokens()


def server_has_host() -> bool:
    return User.objects.filter(is_host=True).exists()


def invitation_create(*, forum: Forum | None) -> str:
    """Return the link's path, of which the invitation keeps only a digest."""
    now, token = timezone.now(), new_token()
    Invitation.objects.filter(expires__lte=now).delete()
    Invitation.objects.create(
        forum=forum, digest=token_digest(token), expires=now + INVITATION_LIFE
    )
    return reverse("invitation", args=[token])


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).order_by("pk")


def invitation_find(token: str) -> Invitation | None:
    return live_invitations().select_related("forum").filter(digest=token_digest(token)).first()


@transaction.atomic
def invitation_accept(*, invitation: Invitation, user: User) -> None:
    # Of two people who open one link together, only one deletes the row.
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refusal(_("This link has just been used. Ask for a new one."))
    if invitation.forum:
        Membership.objects.get_or_create(forum=invitation.forum, user=user)
    elif not server_has_host():
        # With no host to make it, this link came from the console, as did any others like it.
        user.is_host = True
        user.save(update_fields=["is_host"])
        Invitation.objects.filter(forum=None).delete()


def user_unsaved(*, username: str, password: str) -> User:
    """Hashing is slow on purpose, so it is done before taking any lock."""
    user = User(username=username)
    user.set_password(password)
    return user


def user_register(*, user: User, invitation: Invitation | None) -> None:
    try:
        with transaction.atomic():
            user.save()
            if invitation:
                invitation_accept(invitation=invitation, user=user)
    except IntegrityError:
        raise Refusal(_("This nickname is taken.")) from None


def user_reset_path(user: User) -> str:
    """A link that sets a new password. It lasts a day, or until the next sign-in or link."""
    User.objects.filter(pk=user.pk).update(resets_made=F("resets_made") + 1)
    user.refresh_from_db(fields=["resets_made"])
    user_code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset", args=[user_code, reset_tokens.make_token(user)])
