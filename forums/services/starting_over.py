"""A GM who has just made a forum goes Back, changes an answer and sends the form again."""

from typing import Any

from django.db import transaction

from forums.models import Forum, Membership, SystemVersion, User
from forums.records import Json
from forums.services.system_versions import system_version_add

_ASKED = ("name", "language", "time_zone", "system")


def is_unused(forum: Forum) -> bool:
    """Whether it has only what making it gave it: its owner, and a first version of its rules."""
    for relation in Forum._meta.related_objects:
        model: Any = relation.related_model
        rows = model._base_manager.filter(**{relation.field.name: forum})
        if rows[int(model in {Membership, SystemVersion}) :].exists():
            return False
    return not (forum.house_rules or forum.wordings or forum.extra_fields or forum.rewards)


@transaction.atomic
def forum_start_over(*, forum: Forum, like: Forum, definition: Json | None, owner: User) -> None:
    """An unused forum takes the answers of an unsaved one, and these rules if they are its own."""
    for name in _ASKED:
        setattr(forum, name, getattr(like, name))
    forum.definition, forum.system_version = None, 0
    forum.system_versions.all().delete()
    forum.save()
    if definition:
        system_version_add(forum=forum, definition=definition, author=owner.get_username())
