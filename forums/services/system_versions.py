"""The numbered versions of a system that a forum has defined."""

from django.db import transaction
from django.utils.translation import gettext as _

from forums.errors import Refusal, Stale
from forums.limits import MAX_SYSTEM_VERSIONS
from forums.models import Forum, SystemVersion, User
from forums.records import Json
from forums.services.team import forum_create
from forums.systems import CUSTOM, defined


@transaction.atomic
def forum_create_defined(*, forum: Forum, owner: User, definition: Json) -> SystemVersion:
    """Save a new forum with its first version. An unsound definition raises a `Refusal`."""
    forum.system = CUSTOM
    forum_create(forum=forum, owner=owner)
    return system_version_add(forum=forum, definition=definition, author=owner.get_username())


@transaction.atomic
def system_version_add(*, forum: Forum, definition: Json, author: str) -> SystemVersion:
    """Make `definition` the version after the one that `forum` was read with.

    It leaves the sheets and their history to its caller.
    """
    defined(definition)
    number = forum.system_version + 1
    if number > MAX_SYSTEM_VERSIONS:
        cause = _("A forum's rules have at most %(limit)s versions.")
        raise Refusal(cause % {"limit": MAX_SYSTEM_VERSIONS})
    values = {
        "system": CUSTOM,
        "definition": definition,
        "system_version": number,
        "house_rules": {},
    }
    if not Forum.objects.filter(pk=forum.pk, system_version=forum.system_version).update(**values):
        raise rules_changed_meanwhile()
    vars(forum).update(values)
    return SystemVersion.objects.create(
        forum=forum, number=number, definition=definition, author=author
    )


def rules_changed_meanwhile() -> Stale:
    return Stale(_("The rules have changed since the page was opened. Look it over again."))
