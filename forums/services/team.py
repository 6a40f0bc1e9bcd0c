"""Who runs a forum. Each change locks the forum, so it always has exactly one owner."""

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.models import Forum, Membership, User
from forums.services import staging


@transaction.atomic
def forum_create(*, forum: Forum, owner: User) -> None:
    forum.save()
    Membership.objects.create(forum=forum, user=owner, is_owner=True)


@transaction.atomic
def forum_hand_over(*, forum: Forum, owner: User, heir: Membership) -> None:
    _lock(forum)
    resigned = forum.memberships.filter(user=owner, is_owner=True).update(is_owner=False)
    if not resigned or not forum.memberships.filter(pk=heir.pk).update(is_owner=True):
        raise Refusal(_("The list of game masters has just changed. Look at it and try again."))
    # The old owner still holds these links, and could come back by one after being removed.
    forum.invitations.all().delete()


@transaction.atomic
def membership_end(*, membership: Membership) -> None:
    _lock(membership.forum)
    if Membership.objects.filter(pk=membership.pk, is_owner=True).exists():
        raise Refusal(_("The owner cannot leave. Hand the forum over first."))
    membership.delete()
    forum = Forum.objects.get(pk=membership.forum_id)
    players = forum.character_set.filter(player_link__isnull=False)
    applicants = forum.application_set.filter(status__in=forum.application_set.model.OPEN)
    if players.exists() or applicants.exists():
        forum.departed = list(dict.fromkeys([*forum.departed, membership.user.username]))
        forum.departed_at = timezone.now()
        forum.save(update_fields=["departed", "departed_at"])


def departures_settle(*, forum: Forum) -> None:
    """Stop offering to renew the links that former GMs may have kept."""
    forum.departed, forum.departed_at = [], None
    forum.save(update_fields=["departed", "departed_at"])


@transaction.atomic
def forum_delete(*, forum: Forum) -> None:
    _lock(forum)
    logged = forum.encounters.aggregate(rows=Sum(F("round_count") + F("roll_count"), default=0))
    if logged["rows"] + forum.character_set.count() > staging.FEW_ROWS:
        staging.forum_stage(forum=forum)
        staging.staged_forum_erase_soon(forum=forum)
        return
    # First, because they protect their characters.
    forum.encounters.all().delete()
    forum.tournaments.all().delete()
    forum.delete()


def _lock(forum: Forum) -> None:
    Forum.objects.select_for_update().get(pk=forum.pk)
