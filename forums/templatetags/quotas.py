from typing import Any

from django import template
from django.utils.translation import gettext as _

from forums.accounts import admission
from forums.models import Forum, User
from forums.quotas.quota import MEGABYTE, quota_of
from forums.quotas.room import lack_of_room, owner_of, usage_of
from forums.quotas.work import MINUTE, work_done

register = template.Library()

register.simple_tag(admission.account_suspended)


@register.simple_tag
def forum_notice(forum: Forum) -> str:
    """Why its GMs can save nothing, if that is so."""
    return admission.forum_suspended() if forum.suspension else lack_of_room(owner_of(forum))


@register.simple_tag
def no_room_for_a_forum(user: User) -> str:
    return lack_of_room(user, forums=1)


@register.simple_tag
def no_room_for_a_character(forum: Forum) -> str:
    """Nothing if there is no room at all, which `forum_notice` has said."""
    owner = owner_of(forum)
    return "" if lack_of_room(owner) else lack_of_room(owner, characters=1)


@register.inclusion_tag("accounts/_usage.html")
def usage(user: User) -> dict[str, Any]:
    used, quota = usage_of(user), quota_of(user)
    rows = [
        (_("Forums"), used.forums, quota and quota.forums),
        (_("Characters"), used.characters, quota and quota.characters),
        (_("Space, MB"), used.stored_bytes / MEGABYTE, quota and quota.megabytes),
    ]
    if quota:
        rows.append(
            (_("Heavy work, minutes an hour"), work_done(user) / MINUTE, quota.work_minutes)
        )
    return {"rows": rows}
