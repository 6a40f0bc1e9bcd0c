"""What a trial, a suspension or a full quota keeps from a request, before any view's own checks.

`forumfight.gates` asks for every route. A view that is asked too often to afford that query is
marked `admits_itself`, and calls `admit` with the forum that it has read anyway.
"""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from forums.accounts.access import is_gm
from forums.errors import Barred, WayOn
from forums.models import Forum, User
from forums.quotas import routes
from forums.quotas.quota import with_contact
from forums.quotas.room import lack_of_room, no_room, owner_of

View = TypeVar("View", bound=Callable[..., Any])


def admits_itself(view: View) -> View:
    vars(view)["admits_itself"] = True
    return view


def admit(request: HttpRequest, forum: Forum, *, frees_room: bool = False) -> None:
    if (forum.private or forum.suspension) and not _may_look(request, forum):
        raise _closed(request, forum)
    if not routes.is_write(request):
        return
    is_removal = routes.is_removal(request)
    if forum.suspension and not is_removal:
        raise _suspended(forum_suspended())
    needs_room = not (is_removal or frees_room or routes.name_of(request) in routes.ACCESS)
    if forum.was_full and needs_room and (lack := lack_of_room(owner_of(forum))):
        for_players = _("This forum has no room left on the server. Tell its game master.")
        raise no_room(lack if is_gm(request, forum) else for_players)
    vars(request)["written_forum"] = forum


def admit_account(request: HttpRequest, user: User) -> None:
    name = routes.name_of(request)
    if user.suspended and request.method == "POST" and name not in routes.OWN_AFFAIRS:
        raise _suspended(account_suspended())
    if user.is_guest and name in routes.NOT_FOR_GUESTS:
        raise needs_account()


def forum_suspended() -> str:
    text = _(
        "The server's host has suspended this forum. Players cannot open it. Its GMs can read it, "
        "download its archive and delete it, but change nothing."
    )
    return with_contact(text)


def account_suspended() -> str:
    text = _(
        "The server's host has suspended your account. You can read your forums, download their "
        "archives and delete them, but change nothing."
    )
    return with_contact(text)


def needs_account() -> Barred:
    text = _("A trial cannot do this. Create an account, and the trial comes with you.")
    sign_up = WayOn(_("Create an account"), reverse("sign_up"))
    return Barred(
        text, title=_("This needs an account"), status=HTTPStatus.FORBIDDEN, way_on=sign_up
    )


def _may_look(request: HttpRequest, forum: Forum) -> bool:
    """The host has to see a suspended forum, to decide on it."""
    user = request.user
    return is_gm(request, forum) or (isinstance(user, User) and user.is_host and not forum.private)


def _closed(request: HttpRequest, forum: Forum) -> Barred:
    if forum.private:
        text = _(
            "This is part of a private trial, which opens only in the browser that began it. "
            "The link will work once its GM has created an account."
        )
        return Barred(text, title=_("A private trial"), status=HTTPStatus.NOT_FOUND)
    text = _("The server's host has suspended this forum. Only its GMs can open it.")
    if request.user.is_authenticated:
        return _suspended(text)
    return _suspended(text, WayOn(_("Sign in as a game master"), reverse("login")))


def _suspended(text: str, way_on: WayOn | None = None) -> Barred:
    return Barred(text, title=_("Suspended"), status=HTTPStatus.FORBIDDEN, way_on=way_on)


def by_invitation() -> Barred:
    to_join = _("Accounts here are by invitation. Ask your forum's owner for a link.")
    to_own = _("To bring a forum of your own, ask the server's host.")
    text = with_contact(f"{to_join} {to_own}")
    return Barred(text, title=_("By invitation"), status=HTTPStatus.FORBIDDEN)
