from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from forums.accounts.access import is_owner, managed_forum, owned_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, absolute_url
from forums.saving import links_made, saving
from forums.services.accounts import invitation_create, invitation_find, live_invitations
from forums.services.team import forum_hand_over, membership_end
from forums.tokens import token_in


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def team(request: SignedInRequest, forum_id: str) -> HttpResponse:
    """The forum's GMs. A POST makes an invitation."""
    forum = (owned_forum if request.method == "POST" else managed_forum)(request, forum_id)
    if request.method == "POST":
        with saving(request, forum) as save:
            if response := save.done_with_links({"invitation": invitation_create(forum=forum)}):
                return response
    path = links_made(request).get("invitation")
    made = invitation_find(token_in(path)) if path else None
    context = {
        "forum": forum,
        "is_gm": True,
        "is_owner": is_owner(request, forum),
        "memberships": forum.memberships.select_related("user").order_by("-is_owner", "pk"),
        "invitations": live_invitations().filter(forum=forum),
        "made": made,
        "link": absolute_url(request, path) if path and made else "",
    }
    return render(request, "forums/team.html", context)


@require_POST
@login_required
def revoke(request: SignedInRequest, forum_id: str, invitation_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    with saving(request) as save:
        get_object_or_404(forum.invitations, public_id=invitation_id).delete()
        return save.done("forums:team", forum_id, say=_("The link no longer works."))


@require_POST
@login_required
def remove(request: SignedInRequest, forum_id: str, membership_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    membership = get_object_or_404(forum.memberships, public_id=membership_id)
    try:
        with saving(request, forum) as save:
            membership_end(membership=membership)
            news = _("%(name)s no longer runs this forum.") % {"name": membership.user}
            return save.done("forums:team", forum_id, say=news)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("forums:team", forum_id)


@require_POST
@login_required
def leave(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    try:
        with saving(request, forum) as save:
            membership_end(membership=get_object_or_404(forum.memberships, user=request.user))
            news = _("You no longer run “%(forum)s”.") % {"forum": forum}
            return save.done("home", say=news)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("forums:team", forum_id)


@require_POST
@login_required
def hand_over(request: SignedInRequest, forum_id: str, membership_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    heir = get_object_or_404(forum.memberships, public_id=membership_id)
    try:
        with saving(request, forum) as save:
            forum_hand_over(forum=forum, owner=request.user, heir=heir)
            news = _("%(name)s now owns this forum.") % {"name": heir.user}
            return save.done("forums:team", forum_id, say=news)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("forums:team", forum_id)
