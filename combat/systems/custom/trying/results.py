"""A trial's post and odds, each within a bound on its work."""

import secrets
import time
from typing import Any, NamedTuple

from django.core.cache import cache as memory
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from combat.narration import phrases
from combat.narration.forum_wordings import ForumWordings
from combat.odds import cache, charts, wording
from combat.odds.assumptions import assumptions
from combat.odds.effort import MILLISECOND
from combat.odds.results import Chances
from combat.odds.system import AnyOdds
from combat.rules.fight_file import PlayedRound
from combat.systems.custom.analysis.trial import Trial
from combat.systems.custom.fights import fights_of
from combat.systems.custom.rules.events import facts_of
from forums.markup.posts import Published, publish
from forums.models import Forum
from forums.records import dump
from forums.systems import CUSTOM

MOST_ROUNDS = 100
MOST_FACTS = 2_000
ODDS_WORK = 500 * MILLISECOND
REMEMBERED_SECONDS = 600


class TrialPost(NamedTuple):
    parts: tuple[Published, ...]
    summary: str  # of a whole fight


def post_of_trial(trial: Trial, forum: Forum, *, whole: bool) -> TrialPost:
    seed = secrets.randbits(32)
    rounds = _fight(trial, seed) if whole else trial.opening(seed)
    builder = trial.builder(forum.style, forum.name)
    own = ForumWordings.on(forum.wordings, CUSTOM, forum.language)
    storyteller = fights_of(trial.ruleset).storyteller(
        forum.language, plain=forum.style.plain, own=own, seed=str(seed)
    )
    rounds = list(storyteller.each_told(rounds))
    with translation.override(forum.language):
        if whole:
            told = ((each, "") for each in rounds)
            sections = builder.whole(trial.start, trial.ruleset.digest, told)
        else:
            sections = [builder.round(each) for each in rounds]
        parts = publish(sections, forum.style)
    return TrialPost(parts, _summary(rounds) if whole else "")


def odds_of_trial(trial: Trial) -> dict[str, Any]:
    odds, state = cache.odds_of(trial.referee).following(trial.declared), trial.start
    try:
        found = _chances(trial, odds)
    except cache.BusyError:
        return {"note": _("The server is busy with other odds. Try again in a moment.")}
    if found is None:
        return {"note": _("This fight is too large to work out its odds here.")}
    plan = assumptions(odds, state)
    return {
        "shares": charts.shares(found, state),
        "margin": wording.margin(found.error) if found.trials else "",
        "length": _length(found),
        "assumed": [*plan.fighters, *plan.notes, plan.method(found)],
    }


def _fight(trial: Trial, seed: int) -> list[PlayedRound]:
    rounds, facts, deadline = [], 0, time.monotonic() + cache.SLICE_SECONDS
    for played in trial.rounds(seed):
        rounds.append(played)
        facts += sum(len(facts_of(event)) for event in played.events)
        if len(rounds) >= MOST_ROUNDS or facts > MOST_FACTS or time.monotonic() > deadline:
            break
    return rounds


def _summary(rounds: list[PlayedRound]) -> str:
    count, state = len(rounds), rounds[-1].state
    if not state.is_over:
        return ngettext(
            "After %(count)s round it is still not over, so it stops here.",
            "After %(count)s rounds it is still not over, so it stops here.",
            count,
        ) % {"count": count}
    length = ngettext("It took %(count)s round.", "It took %(count)s rounds.", count)
    return f"{phrases.plain(phrases.verdict(state))} {length % {'count': count}}"


def _chances(trial: Trial, odds: AnyOdds) -> Chances | None:
    """They are remembered for a while, since every tap but the first asks the same."""
    orders = trial.declared.present
    sheets = [dump(each.sheet) for each in trial.entrants]
    key = "trial:" + cache.digest([trial.ruleset.digest, sheets, orders and dump(orders)])
    if (known := memory.get(key)) is None:
        known = cache.packed(cache.work_out(odds, trial.start, limit=ODDS_WORK))
        memory.set(key, known, REMEMBERED_SECONDS)
    return cache.unpacked(known)


def _length(chances: Chances) -> str:
    rounds = max(round(chances.rounds), 1)
    if chances.endless >= 0.001 or rounds >= wording.AGES:
        return wording.duration(chances)
    return ngettext(
        "A fight usually takes about %(count)s round.",
        "A fight usually takes about %(count)s rounds.",
        rounds,
    ) % {"count": rounds}
