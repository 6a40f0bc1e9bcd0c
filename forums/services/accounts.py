"""Accounts, and the one-time links that stand in for email."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.models import Forum, Invitation, Membership, User
from forums.tokens import new_token, token_digest

INVITATION_LIFE = timedelta(days=7)


def server_has_host() -> bool:
    return User.objects.filter(is_host=True).exists()


def invitation_create(*, forum: Forum | None) -> str:
    """Return the link's path. Only a digest is kept, so it can be shown just this once."""
    now, token = timezone.now(), new_token()
    Invitation.objects.filter(expires__lte=now).delete()
    Invitation.objects.create(
        forum=forum, digest=token_digest(token), expires=now + INVITATION_LIFE
    )
    return reverse("invitation", args=[token])


def invitation_find(token: str) -> Invitation | None:
    live = Invitation.objects.filter(expires__gt=timezone.now())
    return live.select_related("forum").filter(digest=token_digest(token)).first()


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


def user_create(*, username: str, password: str, invitation: Invitation | None) -> User:
    user = User(username=username)
    user.set_password(password)  # Slow on purpose, so it is done before taking any lock.
    try:
        with transaction.atomic():
            user.save()
            if invitation:
                invitation_accept(invitation=invitation, user=user)
    except IntegrityError:
        raise Refusal(_("This nickname is taken.")) from None
    return user


def user_reset_path(user: User) -> str:
    """A link that sets a new password. It lasts a day, or until the user next signs in."""
    user_code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset", args=[user_code, default_token_generator.make_token(user)])
