"""What the server's host decides about forums and accounts."""

from django.db import transaction
from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.models import Forum, User
from forums.quotas.room import owner_of

Suspension = Forum.Suspension


def forum_approve(*, forum: Forum, approved: bool) -> None:
    if forum.private:
        raise Refusal(_("A trial is private, so it cannot be listed."))
    forum.approved = approved
    forum.save(update_fields=["approved"])


def forum_suspend(*, forum: Forum) -> None:
    forum.suspension = Suspension.FORUM
    forum.save(update_fields=["suspension"])


def forum_restore(*, forum: Forum) -> None:
    owner = owner_of(forum)
    if owner and owner.suspended:
        raise Refusal(
            _("Its owner, %(name)s, is suspended. Restore the account first.") % {"name": owner}
        )
    forum.suspension = Suspension.NONE
    forum.save(update_fields=["suspension"])


@transaction.atomic
def user_suspend(*, user: User) -> None:
    """With the forums that it owns."""
    if user.is_host:
        raise Refusal(_("A host cannot be suspended."))
    user.suspended = True
    user.save(update_fields=["suspended"])
    owned = Forum.objects.owned_by(user)
    owned.filter(suspension=Suspension.NONE).update(suspension=Suspension.OWNER)


@transaction.atomic
def user_restore(*, user: User) -> None:
    """A forum that was suspended for its own sake stays so."""
    user.suspended = False
    user.save(update_fields=["suspended"])
    owned = Forum.objects.owned_by(user)
    owned.filter(suspension=Suspension.OWNER).update(suspension=Suspension.NONE)


def quotas_changed(*, user: User | None = None) -> None:
    """A quota may now be below what is stored, so each forum's next write asks again."""
    forums = Forum.objects.owned_by(user) if user else Forum.objects.all()
    forums.update(was_full=True)
