"""Who runs a forum. Each change locks the forum, so it always has exactly one owner."""

from django.conf import settings
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from forums.errors import Barred, Refusal
from forums.models import Forum, Membership, User
from forums.quotas.room import require_room
from forums.services import staging


@transaction.atomic
def forum_create(*, forum: Forum, owner: User) -> None:
    _lock_account(owner)
    require_room(owner, forums=1)
    forum.private = owner.is_guest
    forum.approved = owner.is_host or not (settings.OPEN_SIGN_UP or owner.is_guest)
    forum.save()
    Membership.objects.create(forum=forum, user=owner, is_owner=True)


@transaction.atomic
def forum_hand_over(*, forum: Forum, owner: User, heir: Membership) -> None:
    _lock(forum)
    _require_able_to_own(heir.user, forum)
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


def _lock_account(user: User) -> None:
    """Of two requests for its last free place, the second then finds it taken."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)


def require_room_for(forum: Forum, owner: User) -> None:
    _lock_account(owner)
    require_room(owner, forums=1, characters=forum.character_set.count(), size=forum.stored_bytes)


def _require_able_to_own(heir: User, forum: Forum) -> None:
    if heir.suspended:
        raise Refusal(_("The server's host has suspended %(name)s.") % {"name": heir})
    try:
        require_room_for(forum, heir)
    except Barred as barred:
        cause = _("%(name)s has no room for this forum.") % {"name": heir}
        raise Refusal(f"{cause} {barred}") from barred
