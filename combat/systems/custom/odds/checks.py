"""The chance of each outcome of the actions that two enemies would play next, in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from combat.odds.wording import percents
from combat.systems.custom.odds.branches import Walker
from combat.systems.custom.odds.forks import Change
from combat.systems.custom.odds.pair import BOTH, Pair
from combat.systems.custom.odds.plan import HOSTILE, Declaration, SystemPlan, declare_as
from combat.systems.custom.rules.definition import Action
from forums.phrases import gettext as _

MOST_OUTCOMES = 12  # in a line
LABEL_WORK = 20


def next_checks(pair: Pair, plan: SystemPlan) -> Iterator[str]:
    """Each from the position as it is now, as if nothing came before it in the round."""
    attacks = [_attack(pair, plan, fighter) for fighter in BOTH]
    for fighter, (declaration, _action) in enumerate(attacks):
        declare_as(declaration, pair.bodies[fighter])
    first, second = (action for _declaration, action in attacks)
    if first and first is second and first.mutual and first.is_aimed:
        yield from _line(pair, first, 0, is_mutual=True)
        return
    for fighter, action in enumerate([first, second]):
        if action:
            yield from _line(pair, action, fighter, is_mutual=False)


def _attack(pair: Pair, plan: SystemPlan, fighter: int) -> tuple[Declaration, Action | None]:
    own, other = pair.fighters[fighter], pair.fighters[1 - fighter]
    with pair.scene(fighter, 1 - fighter) as scene:
        declaration = plan.declaration(own, scene, first=True)
    actions = (pair.ruleset.actions[aim.action] for aim in declaration.aims)
    attack = next((action for action in actions if action.target in HOSTILE), None)
    meets = other in plan.enemies_for(pair.state, own, first=True) or (attack and attack.is_area)
    return declaration, attack if meets and not scene.actor.stunned_by else None


def _line(pair: Pair, action: Action, actor: int, *, is_mutual: bool) -> Iterator[str]:
    walker, found = Walker(pair), defaultdict[str, float](float)
    thread = walker.thread(action.steps, actor, 1 - actor, mutual=is_mutual)
    for (words, changes), chance in walker.outcomes(thread).items():
        found[_label(pair, words, _hurt(pair, changes), None if is_mutual else actor)] += chance
    if not found:
        return
    likeliest = sorted(found, key=lambda label: (-round(found[label], 9), label))
    figures = zip(likeliest, percents([found[label] for label in likeliest]), strict=True)
    outcomes = [f"{label} — {figure}" for label, figure in figures][:MOST_OUTCOMES]
    line = _("%(actor)s ↔ %(target)s, “%(action)s”: %(outcomes)s.")
    if not is_mutual:
        line = _("%(actor)s → %(target)s, “%(action)s”: %(outcomes)s.")
    yield line % {
        "actor": pair.fighters[actor].name,
        "target": pair.fighters[1 - actor].name,
        "action": action.name,
        "outcomes": "; ".join(outcomes + ["…"] * (len(found) > MOST_OUTCOMES)),
    }


def _hurt(pair: Pair, changes: Iterable[Change]) -> set[int]:
    life = pair.ruleset.life
    wounds = life[0].key if life and life[1] else None
    return {
        column.fighter
        for verb, column, _amount in changes
        if verb in {"lose", "out"} or (verb == "gain" and column.key == wounds)
    }


def _label(pair: Pair, words: Sequence[str], hurt: set[int], attacker: int | None) -> str:
    """The rows' words, and who is hurt unless that is plain. An exchange has no attacker."""
    pair.effort.spend(LABEL_WORK)
    told = " → ".join(words)
    if not hurt or (told and attacker is not None and attacker not in hurt):
        return told or _("no harm done")
    names = ", ".join(pair.fighters[fighter].name for fighter in sorted(hurt))
    harm = _("hurts: %(names)s") % {"names": names}
    return f"{told} ({harm})" if told else harm
