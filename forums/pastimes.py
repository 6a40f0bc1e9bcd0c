"""What a forum may do between fights. Each takes a tab only once the forum uses it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from forums.models import Forum
from forums.phrases import Phrase


@dataclass(frozen=True, kw_only=True)
class Pastime:
    route: str  # It takes the forum's id.
    name: Phrase
    about: Phrase
    is_used: Callable[[Forum], bool]  # Every page asks, so it makes no query.
    first_route: str = ""  # where to begin, in place of a list that is still empty

    def route_for(self, forum: Forum) -> str:
        return self.route if self.is_used(forum) else self.first_route or self.route


PASTIMES: tuple[Pastime, ...] = (
    Pastime(
        route="checks:list",
        first_route="checks:new",
        name=_("Checks"),
        about=_("Hunts, herbs, training: rolls outside fights, with one post for everyone."),
        is_used=lambda forum: forum.has_checks,
    ),
    Pastime(
        route="characters:grants",
        name=_("Given and taken"),
        about=_("Experience, coins and prey on the sheets. Give or take for many at once."),
        is_used=lambda forum: forum.has_counters,
    ),
    Pastime(
        route="tournaments:list",
        first_route="tournaments:new",
        name=_("Tournaments"),
        about=_("A knock-out or everyone against everyone, with a draw, a bracket and a prize."),
        is_used=lambda forum: forum.has_tournaments,
    ),
    Pastime(
        route="combat:recap",
        name=_("Recap"),
        about=_("One post for a week or a month: fights, rewards, titles, arrivals and deaths."),
        # It has nothing to set up, so it comes with any of the others.
        is_used=lambda forum: any(each.is_used(forum) for each in PASTIMES[:-1]),
    ),
)


def routes_used(forum: Forum) -> tuple[str, ...]:
    return tuple(pastime.route for pastime in PASTIMES if pastime.is_used(forum))
