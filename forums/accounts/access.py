"""Who may do what. To an outsider, a forum's private pages do not exist."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from forums.http import SignedInRequest
from forums.models import Forum


def public_forum(forum_id: str) -> Forum:
    return get_object_or_404(Forum, public_id=forum_id)


def managed_forum(request: HttpRequest, forum_id: str) -> Forum:
    return get_object_or_404(Forum.objects.run_by(request.user), public_id=forum_id)


def owned_forum(request: HttpRequest, forum_id: str) -> Forum:
    forum = managed_forum(request, forum_id)
    if not is_owner(request, forum):
        raise PermissionDenied(_("Only the forum's owner can do this."))
    return forum


def is_gm(request: HttpRequest, forum: Forum) -> bool:
    user = request.user
    return user.is_authenticated and forum.memberships.filter(user=user).exists()


def is_owner(request: HttpRequest, forum: Forum) -> bool:
    user = request.user
    return user.is_authenticated and forum.memberships.filter(user=user, is_owner=True).exists()


def require_host(request: SignedInRequest) -> None:
    if not request.user.is_host:
        raise PermissionDenied(_("Only the server's host can do this."))
