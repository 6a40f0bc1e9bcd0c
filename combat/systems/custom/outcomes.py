"""The outcomes that a defined system has named, for which its GMs can write wordings."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from combat.narration.voice import Named
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import word_key
from combat.systems.custom.rules.ruleset import Ruleset

OUT = ""  # in place of an action, for the words with which a fighter goes out
# Any other word may mean anything, so the general wordings only quote it.
HITS = frozenset({"hit", "попадание", "попал"})
MISSES = frozenset({"miss", "wide", "dodge", "промах", "мимо", "уворот", "уклонение"})


def is_miss(words: Sequence[str]) -> bool:
    return len(words) == 1 and word_key(words[0]) in MISSES


def key_of(action: str, word: str) -> str:
    """`action` is an action's identity, which outlasts its name."""
    return f"{action}/{word_key(word)}"


def named_outcomes(ruleset: Ruleset) -> tuple[Named, ...]:
    return tuple(each for group in _groups(ruleset).values() for each in group)


def former_keys(old: Ruleset, new: Ruleset) -> dict[str, str | None]:
    """Of each outcome, if any. A word that stands where another stood is its new name."""
    renamed: dict[str, str | None] = {}
    earlier = _groups(old)
    for action, group in _groups(new).items():
        before, after = ([it.key for it in each] for each in (earlier.get(action, ()), group))
        renamed |= {key: key if key in before else None for key in after}
        for change, start, end, since, until in SequenceMatcher(None, before, after).get_opcodes():
            gone = [key for key in before[start:end] if key not in after]
            come = [key for key in after[since:until] if key not in before]
            renamed |= dict(zip(come, gone, strict=False)) if change == "replace" else {}
    return renamed


@lru_cache(maxsize=64)
def attacks_of(ruleset: Ruleset) -> frozenset[str]:
    """The keys of the actions that can do something to an enemy."""
    aimed = (it for it in ruleset.turn_actions if it.target in {"enemy", "enemies"})
    return frozenset(it.key for it in aimed if _touches("target", it.steps, ruleset))


def _groups(ruleset: Ruleset) -> dict[str, list[Named]]:
    played = (action for action in ruleset.definition.actions if action.kind == "turn")
    groups = {action.identity: _distinct(_of_action(action, ruleset)) for action in played}
    steps = (step for each in ruleset.step_lists for step in d.every_step(each))
    words = [rule.word for rule in ruleset.definition.out]
    words += [step.out for step in steps if isinstance(step, d.Out)]
    return groups | {OUT: _distinct(Named(key_of(OUT, it), "", it, "out") for it in words)}


def _of_action(action: d.Action, ruleset: Ruleset) -> Iterator[Named]:
    is_attack = action.key in attacks_of(ruleset)
    usual = "hit" if is_attack else "acts" if action.target == "self" else "aimed"
    tables = (step for step, _swap in _reached(action.steps, ruleset) if isinstance(step, d.Table))
    rows = [row for table in tables for row in table.table if row.outcome]
    if not rows:
        yield Named(key_of(action.identity, ""), action.name, "", usual)
    for row in rows:
        like = usual
        if is_attack and not _touches("target", row.then, ruleset):
            like = "miss" if is_miss([row.outcome]) else "attack"
            like = "backfires" if _touches("actor", row.then, ruleset) else like
        yield Named(key_of(action.identity, row.outcome), action.name, row.outcome, like)


def _distinct(outcomes: Iterator[Named]) -> list[Named]:
    firsts: dict[str, Named] = {}
    for each in outcomes:
        firsts.setdefault(each.key, each)
    return list(firsts.values())


def _touches(who: d.Role, steps: d.Steps, ruleset: Ruleset) -> bool:
    return any(
        getattr(step, "who", "") == (d.OTHER[who] if is_swapped else who)
        for step, is_swapped in _reached(steps, ruleset)
    )


def _reached(steps: d.Steps, ruleset: Ruleset) -> Iterator[tuple[d.Step, bool]]:
    """Those behind a `do` as well, each with whether the two have swapped places by then."""
    waiting, seen = [(steps, False)], set()
    while waiting:
        steps, is_swapped = waiting.pop(0)
        for step in d.every_step(steps):
            yield step, is_swapped
            if not isinstance(step, d.Do):
                continue
            key, swaps = word_key(step.do), is_swapped != step.swap
            if (key, swaps) not in seen:
                seen.add((key, swaps))
                waiting.append((ruleset.actions[key].steps, swaps))
