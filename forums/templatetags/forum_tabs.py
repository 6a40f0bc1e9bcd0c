"""A forum's navigation: as many tabs as fit the screen, and the rest under "More"."""

from typing import Any, NamedTuple

from django import template
from django.conf import settings
from django.urls import NoReverseMatch, reverse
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


class Tab(NamedTuple):
    url: str
    label: Phrase
    current: bool


@register.simple_tag(takes_context=True)
def forum_tabs(context: template.Context, forum: Forum, is_gm: bool) -> dict[str, Any]:
    links = {}
    for route, label in GM_TABS if is_gm else VISITOR_TABS:
        if route == "combat:lab" and "odds" not in settings.GAME_SYSTEMS[forum.system]:
            continue
        try:
            links[reverse(route, args=[forum.public_id])] = label
        except NoReverseMatch:
            continue
    here = _current(context["request"], forum, list(links))
    tabs = [Tab(url, label, url == here) for url, label in links.items()]
    return {
        "always": tabs[:PHONE_TABS],
        "if_room": tabs[PHONE_TABS:DESKTOP_TABS],
        "more": tabs[DESKTOP_TABS:],
    }


def _current(request: Any, forum: Forum, urls: list[str]) -> str:
    """The tab that the page lies under. A fight or a sheet belongs to its app's first tab."""
    under = [url for url in urls if request.path.startswith(url)]
    if under:
        return max(under, key=len)
    app = request.resolver_match.app_name if request.resolver_match else ""
    route = {"combat": "combat:list", "characters": "characters:roster"}.get(app)
    try:
        return reverse(route, args=[forum.public_id]) if route else ""
    except NoReverseMatch:
        return ""
