"""A forum's navigation: as many tabs as fit the screen, and the rest under "More"."""

from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from forums.models import Forum
from forums.pastimes import PASTIMES, routes_used
from forums.phrases import Phrase

register = template.Library()

PHONE_TABS, DESKTOP_TABS = 3, 5
LABELS = {
    "combat:list": _("Fights"),
    "characters:roster": _("Characters"),
    "characters:applications": _("Applications"),
    "characters:catalogue": _("Catalogue"),
    "combat:standings": _("Standings"),
    "combat:lab": _("Balance lab"),
    "forums:pastimes": _("Between fights"),
    "forums:rules": _("Rules"),
    "forums:post_style": _("Post style"),
    "forums:team": _("Game masters"),
    "forums:settings": _("Settings"),
} | {pastime.route: pastime.name for pastime in PASTIMES}
# What is opened most comes first. Checks are most of the rolls of a forum that has them.
GM_TABS = (
    "combat:list",
    "characters:roster",
    "checks:list",
    "characters:applications",
    "characters:grants",
    "tournaments:list",
    "combat:recap",
    "characters:catalogue",
    "combat:standings",
    "forums:pastimes",
    "combat:lab",
    "forums:rules",
    "forums:post_style",
    "forums:team",
    "forums:settings",
)
VISITOR_TABS = (
    "characters:roster",
    "combat:list",
    "forums:rules",
    "checks:list",
    "tournaments:list",
    "combat:standings",
)
# A fight or a sheet has an address outside its forum, and belongs to its app's list.
APP_TABS = {
    "checks": "checks:list",
    "combat": "combat:list",
    "characters": "characters:roster",
    "systems": "forums:rules",
    "tournaments": "tournaments:list",
}
PAGE_TABS = {
    "characters:entry": "characters:catalogue",
    "characters:beast": "characters:catalogue",
    "characters:relink": "characters:applications",
    "characters:review": "characters:applications",
    "combat:player_link": "characters:roster",
}


class Tab(NamedTuple):
    url: str
    label: Phrase
    current: bool


register.filter(routes_used)


@register.simple_tag(takes_context=True)
def forum_tabs(context: template.Context, forum: Forum, is_gm: bool) -> dict[str, list[Tab]]:
    routes = GM_TABS if is_gm else VISITOR_TABS
    urls = {route: reverse(route, args=[forum.public_id]) for route in routes}
    unused = {pastime.route for pastime in PASTIMES} - set(routes_used(forum))
    left_out = unused | ({"forums:pastimes"} if not unused else set())
    if not forum.game_system.has_odds:
        left_out.add("combat:lab")
    current = _current_route(context["request"], urls)
    if current in unused:
        current = "forums:pastimes"
    tabs = [Tab(urls[each], LABELS[each], each == current) for each in urls if each not in left_out]
    return {
        "always": tabs[:PHONE_TABS],
        "if_room": tabs[PHONE_TABS:DESKTOP_TABS],
        "more": tabs[DESKTOP_TABS:],
    }


def _current_route(request: HttpRequest, urls: dict[str, str]) -> str | None:
    above = [route for route, url in urls.items() if request.path.startswith(url)]
    if above:
        return max(above, key=lambda route: len(urls[route]))
    match = request.resolver_match
    return PAGE_TABS.get(match.view_name, APP_TABS.get(match.app_name)) if match else None
