"""Renewing the private links that a former GM may have kept: the players', and the applicants'."""

from dataclasses import dataclass

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.applications.services import application_relink
from characters.models import Application, Character
from combat.models import PlayerLink
from combat.services.players import player_link_issue
from forums.accounts.access import managed_forum
from forums.http import SignedInRequest, absolute_url
from forums.models import Forum
from forums.saving import links_made, saving
from forums.services.team import departures_settle
from forums.tokens import link_opens, link_stamp


@dataclass(frozen=True)
class Link:
    holder: Character | Application
    digest: str
    is_exposed: bool = False

    @property
    def name(self) -> str:
        """Of this very link, so that an old page cannot end one that has replaced it."""
        return f"{self.holder.public_id}-{link_stamp(self.digest)}"

    def renew(self) -> str:
        if isinstance(self.holder, Character):
            return player_link_issue(character=self.holder)
        return reverse("characters:application", args=[application_relink(application=self.holder)])


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def renew_links(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if request.method == "POST":
        ticked = set(request.POST.getlist("link") if "keep" not in request.POST else ())
        with saving(request, forum) as save:
            links = (*_players_links(forum), *_applicants_links(forum))
            paths = {each.holder.public_id: each.renew() for each in links if each.name in ticked}
            departures_settle(forum=forum)
            if not paths:
                return save.done("forums:team", forum_id, say=_("The links stay as they are."))
            if response := save.done_with_links(paths):
                return response
    players, applicants, made = _players_links(forum), _applicants_links(forum), links_made(request)
    renewed = [
        (each.holder, absolute_url(request, path))
        for each in (*players, *applicants)
        if (path := made.get(each.holder.public_id)) and link_opens(path, each.digest)
    ]
    context = {
        "forum": forum,
        "is_gm": True,
        "players": players,
        "applicants": applicants,
        "renewed": renewed,
    }
    return render(request, "forums/renew_links.html", context)


def _players_links(forum: Forum) -> list[Link]:
    links = PlayerLink.objects.filter(character__forum=forum).select_related("character")
    left = forum.departed_at
    return [
        Link(each.character, each.digest, is_exposed=bool(left and each.created_at <= left))
        for each in links.order_by("character__name_key")
    ]


def _applicants_links(forum: Forum) -> list[Link]:
    waiting = forum.application_set.filter(status__in=Application.OPEN)
    return [Link(each, each.token_digest) for each in waiting]
