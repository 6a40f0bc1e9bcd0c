"""Working out odds on a server: in bounded pieces, one long piece at a time, and only once."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Lock

from combat.models import CachedOdds
from combat.odds import fight
from combat.odds.effort import MILLISECOND, Effort, TooMuchWorkError
from combat.odds.results import Chances
from combat.odds.system import AnyOdds, OddsPart
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from combat.systems.base import system_behind
from forums.errors import Refusal
from forums.models import Forum
from forums.records import Json, dump, load

QUICK = 80 * MILLISECOND
SLICE_SECONDS = 0.7  # after which a request answers with what it has, and the page asks again
WIDEST_ERROR = 0.25
KEPT_BY_A_FORUM = 100
EDITION = 2  # of the solvers and plans: what an earlier one stored is not found again

_long_work = Lock()
# Sleeping for no time hands the interpreter to a thread that is resolving a round.
_give_way = partial(time.sleep, 0)


class BusyError(Exception):
    """Another request of this process is doing long work."""


def odds_of(referee: AnyReferee) -> AnyOdds:
    part: OddsPart = system_behind(referee).odds
    return part.bind(referee)


def polite(limit: float) -> Effort:
    return Effort(limit, _give_way)


@contextmanager
def long_work(*, patience: float = 0) -> Iterator[None]:
    if not _long_work.acquire(timeout=patience):
        raise BusyError
    try:
        yield
    finally:
        _long_work.release()


def quick_chances(odds: AnyOdds, state: AnyState, effort: Effort) -> Chances | None:
    with suppress(TooMuchWorkError, Refusal):
        return fight.exact(odds, state, effort)
    return None


def work_out(
    odds: AnyOdds, state: AnyState, *, limit: float, patience: float = 0
) -> Chances | None:
    """None if `limit` is too little for figures worth showing. The rules may refuse."""
    chances = quick_chances(odds, state, Effort(QUICK))
    if chances is None:
        with long_work(patience=patience), suppress(TooMuchWorkError):
            chances = fight.chances(odds, state, polite(limit))
    return chances if chances and chances.error <= WIDEST_ERROR else None


def result_of(odds: AnyOdds, state: AnyState, *, limit: float, patience: float = 0) -> Json:
    """As it is stored. It holds the cause, if the rules refuse in some course of the fight."""
    try:
        return packed(work_out(odds, state, limit=limit, patience=patience))
    except Refusal as refusal:
        return {"refusal": str(refusal)}


def packed(chances: Chances | None) -> Json:
    return dump(chances) if chances else {}


def unpacked(result: Json) -> Chances | None:
    return load(Chances, result) if "wins" in result else None


def digest(question: object) -> str:
    return hashlib.sha256(json.dumps([EDITION, question], sort_keys=True).encode()).hexdigest()


def question_key(forum: Forum, question: object) -> str:
    return f"{forum.public_id}:{digest([forum.game_system.stamp, question])}"


def recall(key: str) -> Json | None:
    return CachedOdds.objects.filter(key=key).values_list("result", flat=True).first()


def result_keep(*, forum: Forum, key: str, result: Json) -> None:
    """For what belongs to no fight. The oldest of these make room."""
    _row, created = CachedOdds.objects.update_or_create(
        key=key, defaults={"forum": forum, "result": result}
    )
    if created:
        loose = forum.cached_odds.filter(encounter=None)
        oldest = loose.order_by("-pk").values_list("pk", flat=True)[KEPT_BY_A_FORUM:]
        loose.filter(pk__in=list(oldest)).delete()
