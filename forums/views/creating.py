"""Saving a new forum, from whichever page it was asked for."""

from django.urls import resolve
from django.utils.translation import gettext as _

from forums.http import SignedInRequest
from forums.models import Forum
from forums.records import Json
from forums.saving import Save
from forums.services.starting_over import forum_start_over, is_unused
from forums.services.system_versions import forum_create_defined
from forums.services.team import forum_create


def saved_forum(
    request: SignedInRequest, save: Save, new: Forum, definition: Json | None = None
) -> tuple[Forum, str]:
    """`new`, or the still unused one that this form made before Back, with a word about that."""
    if save.previous and save.previous.path == request.path:
        forum_id = resolve(save.previous.location).kwargs["forum_id"]
        owned = Forum.objects.owned_by(request.user).select_for_update(of=["self"], no_key=True)
        if (made := owned.filter(public_id=forum_id).first()) and is_unused(made):
            forum_start_over(forum=made, like=new, definition=definition, owner=request.user)
            return made, _("The forum that you have just made is changed. There is no second one.")
    if definition:
        forum_create_defined(forum=new, owner=request.user, definition=definition)
    else:
        forum_create(forum=new, owner=request.user)
    return new, ""
