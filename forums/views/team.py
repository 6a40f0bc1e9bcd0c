from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from forums.access import is_owner, managed_forum, owned_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, absolute_url
from forums.services.accounts import invitation_create
from forums.services.team import forum_hand_over, membership_end


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def team(request: SignedInRequest, forum_id: str) -> HttpResponse:
    """The forum's GMs. A POST makes an invitation, whose link is shown in the answer alone."""
    if request.method == "POST":
        forum = owned_forum(request, forum_id)
        link = absolute_url(request, invitation_create(forum=forum))
    else:
        forum, link = managed_forum(request, forum_id), ""
    context = {
        "forum": forum,
        "is_gm": True,
        "is_owner": is_owner(request, forum),
        "memberships": forum.memberships.select_related("user").order_by("-is_owner", "pk"),
        "invitations": forum.invitations.filter(expires__gt=timezone.now()).order_by("pk"),
        "link": link,
    }
    return render(request, "forums/team.html", context)


@require_POST
@login_required
def revoke(request: SignedInRequest, forum_id: str, invitation_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    get_object_or_404(forum.invitations, public_id=invitation_id).delete()
    messages.success(request, _("The link no longer works."))
    return redirect("forums:team", forum_id)


@require_POST
@login_required
def remove(request: SignedInRequest, forum_id: str, membership_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    membership = get_object_or_404(forum.memberships, public_id=membership_id)
    try:
        membership_end(membership=membership)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(
            request, _("%(name)s no longer runs this forum.") % {"name": membership.user}
        )
    return redirect("forums:team", forum_id)


@require_POST
@login_required
def leave(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    try:
        membership_end(membership=get_object_or_404(forum.memberships, user=request.user))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("forums:team", forum_id)
    messages.success(request, _("You no longer run “%(forum)s”.") % {"forum": forum})
    return redirect("home")


@require_POST
@login_required
def hand_over(request: SignedInRequest, forum_id: str, membership_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    heir = get_object_or_404(forum.memberships, public_id=membership_id)
    try:
        forum_hand_over(forum=forum, owner=request.user, heir=heir)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, _("%(name)s now owns this forum.") % {"name": heir.user})
    return redirect("forums:team", forum_id)
