"""Whether an account has room for more forums, characters and bytes."""

from dataclasses import dataclass
from http import HTTPStatus

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from forums.errors import Barred
from forums.models import Forum, User
from forums.quotas.quota import MEGABYTE, quota_of, way_to_more


@dataclass(frozen=True)
class Usage:
    forums: int
    characters: int
    stored_bytes: int


def usage_of(user: User) -> Usage:
    owned = Forum.objects.owned_by(user)
    return Usage(
        **owned.aggregate(forums=Count("pk"), stored_bytes=Sum("stored_bytes", default=0)),
        **owned.aggregate(characters=Count("character_set")),
    )


def owner_of(forum: Forum) -> User | None:
    """A staged forum has none."""
    return User.objects.filter(memberships__forum=forum, memberships__is_owner=True).first()


def require_room(owner: User, *, forums: int = 0, characters: int = 0, size: int = 0) -> None:
    """For so many more. Whatever is asked for, an account with no bytes left is refused."""
    if (quota := quota_of(owner)) is None:
        return
    used = usage_of(owner)
    if forums and used.forums + forums > quota.forums:
        text = (
            _("The quota of forums is full: a trial may have %(limit)s.")
            if owner.is_guest
            else _("The quota of forums is full: one account may own %(limit)s. Delete one first.")
        )
        text %= {"limit": quota.forums}
    elif characters and used.characters + characters > quota.characters:
        text = _(
            "The quota of characters is %(limit)s for all the forums of one owner. "
            "They hold %(used)s, and this would add %(more)s."
        ) % {"limit": quota.characters, "used": used.characters, "more": characters}
    elif used.stored_bytes >= quota.megabytes * MEGABYTE:
        text = _(
            "The quota of space is full: %(limit)s MB for all the forums of one owner. Nothing new "
            "is saved until something is deleted. Reading and exporting work as usual."
        ) % {"limit": quota.megabytes}
    elif used.stored_bytes + size > quota.megabytes * MEGABYTE:
        text = _(
            "This needs about %(size)s MB, and does not fit into what is left of the quota of "
            "space: %(limit)s MB for all the forums of one owner."
        ) % {"size": -(-size // MEGABYTE), "limit": quota.megabytes}
    else:
        return
    raise no_room(f"{text} {way_to_more(owner)}")


def require_room_in(forum: Forum, *, characters: int = 0, size: int = 0) -> None:
    if owner := owner_of(forum):
        require_room(owner, characters=characters, size=size)


def lack_of_room(owner: User | None, *, forums: int = 0, characters: int = 0) -> str:
    """What `require_room` would say, for a page to say it first."""
    try:
        if owner:
            require_room(owner, forums=forums, characters=characters)
    except Barred as barred:
        return str(barred)
    return ""


def no_room(text: str) -> Barred:
    return Barred(text, title=_("The quota is full"), status=HTTPStatus.INSUFFICIENT_STORAGE)
