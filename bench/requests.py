"""The requests that are timed through WSGI, and the timing of them."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import mul, truediv
from statistics import median
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache as fragments

from bench.browser import Answer, Browser, Transport, WrongAnswerError, through_wsgi
from bench.gm_page import GmPage
from bench.world import Stage, collect_static
from combat.models import Encounter
from combat.models.memory import forget_fights
from combat.views.gm_page_context import ROUNDS_SHOWN

# Only the answer's own time counts, so a request may first prepare what it needs.
Request = Callable[[], Answer]
PREVIEW, RESOLVE, PAGE = "Live preview", "Resolving a round", "Encounter page"
CHARACTER, POLL = "Public character page", "Unchanged poll"
IN_A_ROW = 5
FIGHTS_ON_RECORD = 5


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float


def medians(*requests: Request, turns: int) -> list[Timing]:
    return [_median(taken) for taken in _in_turns(requests, turns)]


def against_first(*requests: Request, turns: int) -> list[Timing]:
    """Medians, but each is the first one's times the median of their ratios within a turn.

    A shared core changes its speed from second to second. Two medians of a whole run can then
    come from different speeds, which two figures of one turn seldom do.
    """
    by_turn = [
        [_median(taken[start : start + IN_A_ROW]) for start in range(0, len(taken), IN_A_ROW)]
        for taken in _in_turns(requests, turns)
    ]
    first = _median(by_turn[0])
    ratios = (_median([*map(_ratio, own, by_turn[0])]) for own in by_turn)
    return [Timing(*map(mul, first, ratio)) for ratio in ratios]


def _ratio(one: Timing, other: Timing) -> Timing:
    return Timing(*map(truediv, one, other))


def _median(taken: Sequence[Timing]) -> Timing:
    return Timing(*map(median, zip(*taken, strict=True)))


def _in_turns(requests: Sequence[Request], turns: int) -> list[list[Timing]]:
    """So that a busy spell of the machine falls on all. The first turn only warms up."""
    times: list[list[Timing]] = [[] for _request in requests]
    for _turn in range(turns + 1):
        for request, taken in zip(requests, times, strict=True):
            # Straight after a heavy request the empty view is slow, which would flatter the rest.
            answers = (request() for _call in range(IN_A_ROW))
            taken.extend(Timing(answer.seconds, answer.cpu_seconds) for answer in answers)
    return [taken[IN_A_ROW:] for taken in times]


@cache
def _transport() -> Transport:
    collect_static()
    settings.ROOT_URLCONF = "bench.urls"
    return through_wsgi()


def visiting(path: str, stage: Stage | None = None) -> Request:
    """As a visitor, or as the GM of the stage."""
    browser = Browser(_transport(), stage.cookies if stage else None)
    return lambda: browser.open(path)


def first_visit(request: Request) -> Request:
    def visit() -> Answer:
        fragments.clear()
        forget_fights()
        return request()

    return visit


def one_on_one(stage: Stage) -> dict[str, Request]:
    """The page has a full log. Rounds are resolved in whole fights, from first to last."""
    for _fight in range(FIGHTS_ON_RECORD - 1):
        gm_page = _desk(stage, stage.pair())
        while not gm_page.is_over:
            gm_page.resolve()
    running = stage.pair(rounds=ROUNDS_SHOWN)
    return {
        PREVIEW: _desk(stage, stage.pair(2, rounds=1)).preview,
        RESOLVE: _resolving(stage, lambda: stage.pair(2), rounds=100),
        PAGE: _desk(stage, running).open,
        CHARACTER: visiting(stage.characters[0].get_absolute_url()),
        POLL: _polling(running),
    }


def rounds_of_a_pair(stage: Stage) -> dict[str, Request]:
    return {
        PREVIEW: _desk(stage, stage.pair(rounds=1)).preview,
        RESOLVE: _resolving(stage, stage.pair, rounds=100),
    }


def at_the_desk(stage: Stage, fight: Callable[[], Encounter], *, rounds: int) -> dict[str, Request]:
    """After so many `rounds` the resolving goes on in a new fight, to stay like the first."""
    return {
        PREVIEW: _desk(stage, fight()).preview,
        RESOLVE: _resolving(stage, fight, rounds=rounds),
        PAGE: _desk(stage, fight()).open,
    }


def _desk(stage: Stage, fight: Encounter) -> GmPage:
    return GmPage(Browser(_transport(), stage.cookies), fight.gm_url)


def _resolving(stage: Stage, fight: Callable[[], Encounter], *, rounds: int) -> Request:
    gm_page = _desk(stage, fight())

    def resolve() -> Answer:
        nonlocal gm_page
        if gm_page.is_over or gm_page.resolved == rounds:
            gm_page = _desk(stage, fight())
        answer = gm_page.resolve()
        gm_page.copy()
        return answer

    return resolve


def _polling(fight: Encounter) -> Request:
    browser = Browser(_transport())
    [element] = browser.open(fight.get_absolute_url()).page.triggered_by("every")

    def poll() -> Answer:
        answer = browser.fetch(element)
        if answer.status != 204:
            raise WrongAnswerError("The fight has changed under the poll.")
        return answer

    return poll
