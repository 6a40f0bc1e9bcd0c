"""What a forum gives for a win, a loss and a draw."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import pgettext_lazy

from characters.ledger.counters import Counter, counters_of
from forums.models import Forum
from forums.records import Record, Whole, dump, load

RESULTS = {
    "won": pgettext_lazy("a reward for", "Win"),
    "lost": pgettext_lazy("a reward for", "Loss"),
    "drawn": pgettext_lazy("a reward for", "Draw"),
}


@dataclass(frozen=True, kw_only=True)
class Reward(Record):
    won: Whole = 0
    lost: Whole = 0
    drawn: Whole = 0

    def of(self, result: str) -> int:
        amount: int = getattr(self, result)
        return amount


def usual_reward(counter: Counter) -> Reward:
    """A system whose outcome has a box for the counter gives one for any fight."""
    return Reward(won=1, lost=1, drawn=1) if counter.outcome_box else Reward()


def rewards_of(forum: Forum) -> dict[str, Reward]:
    """By counter, for those whose reward is not the usual one."""
    return load(dict[str, Reward], forum.rewards) if forum.rewards else {}


def rewarded_counters(forum: Forum) -> list[tuple[Counter, Reward]]:
    rewards = rewards_of(forum)
    counters = counters_of(forum) if rewards else {}
    return [(counter, rewards[key]) for key, counter in counters.items() if key in rewards]


def rewards_set(*, forum: Forum, rewards: Mapping[str, Reward]) -> None:
    """A removed counter keeps its reward, for when it is brought back."""
    counters, wanted = counters_of(forum, with_removed=True), rewards_of(forum) | dict(rewards)
    forum.rewards = {
        key: dump(reward, brief=True)
        for key, reward in wanted.items()
        if key in counters and reward != usual_reward(counters[key])
    }
    forum.save(update_fields=["rewards"])
