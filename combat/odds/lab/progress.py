"""A study is worked out a slice at a time, and stored as it goes."""

import time
from contextlib import suppress
from dataclasses import dataclass

from django.utils.translation import gettext as _

from combat.odds import cache
from combat.odds.effort import SECOND, TooMuchWorkError
from combat.odds.results import Split
from combat.odds.study import Match, Study
from forums.errors import Refusal
from forums.models import Forum
from forums.records import Json

MATCH_WORK = 6 * SECOND
STUDY_WORK = 120 * SECOND


@dataclass(frozen=True)
class Progress:
    splits: list[Split]
    total: int

    @property
    def is_done(self) -> bool:
        return len(self.splits) == self.total


def study_advance(*, forum: Forum, study: Study) -> Progress:
    matches = list(study.matches())
    key = cache.question_key(forum, [study.tactic, matches])
    so_far = cache.recall(key) or {"splits": [], "spent": 0, "too_large": False}
    if len(so_far["splits"]) < len(matches) and not so_far["too_large"]:
        with suppress(cache.BusyError), cache.long_work():
            so_far = _next_slice(study, matches, so_far)
            cache.result_keep(forum=forum, key=key, result=so_far)
    if so_far["too_large"]:
        raise Refusal(_("This would take too long to work out. Compare fewer or weaker fighters."))
    return Progress([Split(*split) for split in so_far["splits"]], len(matches))


def _next_slice(study: Study, matches: list[Match], so_far: Json) -> Json:
    splits, spent = [*so_far["splits"]], so_far["spent"]
    deadline = time.monotonic() + cache.SLICE_SECONDS
    for match in matches[len(splits) :]:
        effort = cache.polite(MATCH_WORK)
        try:
            splits.append(study.play(match, effort))
        except TooMuchWorkError:
            return so_far | {"too_large": True}
        spent += effort.spent
        if time.monotonic() > deadline:
            break
    # Better to say so now than after two minutes.
    too_large = len(splits) < len(matches) and spent / len(splits) * len(matches) > STUDY_WORK
    return {"splits": splits, "spent": spent, "too_large": too_large}
