"""The end of an account, or of a trial."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from forums.database.turns import give_way
from forums.errors import Refusal
from forums.models import Forum, Membership, User
from forums.quotas.storage import tables
from forums.services.team import forum_delete, membership_end, require_room_for

TRIALS_ERASED_AT_ONCE = 20
# The fields in which a history keeps a GM's nickname.
SIGNATURES = {"author", "reversed_by", "taken_back_by"}


def shared_forums(user: User) -> QuerySet[Forum]:
    """Those that it owns and that other GMs run too. They would lose them without being asked."""
    others = Membership.objects.exclude(user=user)
    return Forum.objects.owned_by(user).filter(pk__in=others.values("forum")).order_by("pk")


def is_last_host(user: User) -> bool:
    return user.is_host and not User.objects.filter(is_host=True).exclude(pk=user.pk).exists()


@transaction.atomic
def user_delete(*, user: User) -> None:
    """With the forums that it owns. Its nickname stays in other forums' histories."""
    if user.is_host:  # Two hosts may be leaving at once.
        list(User.objects.filter(is_host=True).order_by("pk").select_for_update(no_key=True))
    if is_last_host(user):
        raise Refusal(_("The server's only host cannot delete their account."))
    if forum := shared_forums(user).first():
        cause = _("“%(forum)s” has other game masters. Hand it over or delete it first.")
        raise Refusal(cause % {"forum": forum})
    for membership in user.memberships.select_related("forum"):
        if membership.is_owner:
            forum_delete(forum=membership.forum)
        else:
            membership_end(membership=membership)
    User.objects.filter(pk=user.pk).delete()


def ended_trials_erase() -> None:
    ended = User.objects.filter(trial_ends__lte=timezone.now())
    for key in ended.values_list("pk", flat=True)[:TRIALS_ERASED_AT_ONCE]:
        with transaction.atomic():
            if guest := ended.select_for_update().filter(pk=key).first():
                user_delete(user=guest)
        give_way()


@transaction.atomic
def trial_keep(*, guest: User, user: User) -> list[Forum]:
    """Give the trial's forums to an account, at the same addresses. It takes all or none."""
    if not User.objects.select_for_update().filter(pk=guest.pk).first():
        return []
    if guest.suspended or user.suspended:
        raise Refusal(_("The server's host has suspended this trial or this account."))
    forums = list(Forum.objects.owned_by(guest).order_by("pk"))
    for forum in forums:
        require_room_for(forum, user)
        forum.memberships.update(user=user)
        forum.private = False
        forum.save(update_fields=["private"])
        _sign_anew(forum, was=guest.username, now=user.username)
    User.objects.filter(pk=guest.pk).delete()
    return forums


def _sign_anew(forum: Forum, *, was: str, now: str) -> None:
    """Histories are public, and players would not know who “Guest” is."""
    for model, path in tables().items():
        for name in SIGNATURES & {field.name for field in model._meta.concrete_fields}:
            model._base_manager.filter(**{path: forum.pk, name: was}).update(**{name: now})
