"""A forum's navigation: as many tabs as fit the screen, and the rest under "More"."""

from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from forums.models import Forum
from forums.phrases import Phrase

register = template.Library()

PHONE_TABS, DESKTOP_TABS = 3, 5
GM_TABS = (
    ("combat:list", _("Fights")),
    ("characters:roster", _("Characters")),
    ("characters:applications", _("Applications")),
    ("characters:catalogue", _("Catalogue")),
    ("combat:standings", _("Standings")),
    ("combat:lab", _("Balance lab")),
    ("forums:rules", _("Rules")),
    ("forums:post_style", _("Post style")),
    ("forums:team", _("Game masters")),
    ("forums:settings", _("Settings")),
)
VISITOR_TABS = (
    ("characters:roster", _("Characters")),
    ("combat:list", _("Fights")),
    ("forums:rules", _("Rules")),
    ("combat:standings", _("Standings")),
)
# A fight or a sheet has an address outside its forum, and belongs to its app's list.
APP_TABS = {"combat": "combat:list", "characters": "characters:roster", "systems": "forums:rules"}
PAGE_TABS = {
    "characters:entry": "characters:catalogue",
    "characters:beast": "characters:catalogue",
    "characters:relink": "characters:applications",
    "characters:review": "characters:applications",
}


class Tab(NamedTuple):
    url: str
    label: Phrase
    current: bool


@register.simple_tag(takes_context=True)
def forum_tabs(context: template.Context, forum: Forum, is_gm: bool) -> dict[str, list[Tab]]:
    labels = dict(GM_TABS if is_gm else VISITOR_TABS)
    if not forum.game_system.has_odds:
        labels.pop("combat:lab", None)
    urls = {route: reverse(route, args=[forum.public_id]) for route in labels}
    current = _current_route(context["request"], urls)
    tabs = [Tab(urls[route], label, route == current) for route, label in labels.items()]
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
