"""What a fighter may declare, and whether an action can be played."""

from collections.abc import Mapping
from typing import NamedTuple

from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import number_of, whole_of
from combat.systems.custom.rules.definition import Action, Option, OptionInput
from combat.systems.custom.rules.events import Obstacle
from combat.systems.custom.rules.names import name_key, unknown, word_key
from combat.systems.custom.rules.records import Deed, Turn
from combat.systems.custom.rules.scene import Scene
from forums.errors import Refusal
from forums.phrases import gettext as _


class Intent(NamedTuple):
    """A declared action. One that takes no target has its actor there."""

    action: Action
    target: Body


def declare(turn: Turn, alone: Scene, bodies: Mapping[str, Body]) -> list[Intent]:
    """Check a turn against the round's start, and put its inputs on its fighter."""
    body = alone.actor
    body.declare(turn.inputs)
    intents = [_intent(deed, body, bodies) for deed in turn.actions]
    body.picks["action"] = frozenset(intent.action.key for intent in intents[:1])
    for name in turn.inputs if body.able else ():
        if isinstance(part := body.ruleset.parts[name_key(name)], OptionInput):
            [key] = body.picks[part.key]
            if not is_allowed(part.by_key[key], alone):
                raise Refusal(not_allowed(part.by_key[key]))
    if intents and len(intents) > (most := most_actions(alone)):
        cause = _("%(name)s has too many actions. The most in this turn is %(most)s.")
        raise Refusal(cause % {"name": body.name, "most": most})
    return intents


def most_actions(alone: Scene) -> int:
    return max(whole_of(alone.actor.ruleset.definition.actions_per_turn, alone), 0)


def is_allowed(option: Option, alone: Scene) -> bool:
    return option.requires is None or bool(number_of(option.requires, alone))


def not_allowed(option: Option) -> str:
    details = {"name": option.name, "requirement": option.requires and option.requires.label()}
    return _("“%(name)s” requires: %(requirement)s.") % details


def costs_of(action: Action, scene: Scene) -> dict[str, int]:
    """By pool, in the system's order of pools."""
    formulas = {name_key(name): formula for name, formula in action.cost.items()}
    pools = (key for key in scene.actor.ruleset.pools if key in formulas)
    return {key: max(whole_of(formulas[key], scene), 0) for key in pools}


def pay_ahead(action: Action, scene: Scene) -> None:
    """On a body that only serves to see what the next action will be left with."""
    payer = scene.actor
    payer.count_use(action)
    for pool, cost in costs_of(action, scene).items():
        payer.left[pool] -= cost


def obstacle_to(action: Action, scene: Scene) -> Obstacle | None:
    """Why the action would be dropped now."""
    actor = scene.actor
    if not (actor.able and scene.target.able):
        return Obstacle("target_out" if actor.able else "actor_out")
    if action.uses is not None and actor.used.get(action.key, 0) >= action.uses:
        return Obstacle("uses")
    if action.requires and not number_of(action.requires, scene):
        return Obstacle("requires")
    for key, cost in costs_of(action, scene).items():
        if actor.left[key] - cost < actor.minimum[key]:
            return Obstacle("cost", actor.ruleset.pools[key].name, cost)
    return None


def _intent(deed: Deed, actor: Body, bodies: Mapping[str, Body]) -> Intent:
    ruleset = actor.ruleset
    if (action := ruleset.actions.get(word_key(deed.do))) is None:
        names = (each.name for each in ruleset.turn_actions)
        raise unknown(_("There is no action “%(name)s”."), deed.do, names)
    if action.kind != "turn":
        raise Refusal(_("“%(name)s” cannot be declared in a fight.") % {"name": action.name})
    if deed.target and deed.target not in bodies:
        raise Refusal(_("There is no fighter “%(id)s”.") % {"id": deed.target})
    if action.is_aimed and not deed.target:
        raise Refusal(_("“%(name)s” needs a target.") % {"name": action.name})
    target = bodies[deed.target] if deed.target and action.is_aimed else actor
    for body in (actor, target):
        if not body.able:
            raise Refusal(_("%(name)s is already out of the fight.") % {"name": body.name})
    if action.is_aimed and (target.side == actor.side) != (action.target == "ally"):
        cause = (
            _("%(first)s and %(second)s are on the same side.")
            if action.target == "enemy"
            else _("%(first)s and %(second)s are on different sides.")
        )
        raise Refusal(cause % {"first": actor.name, "second": target.name})
    return Intent(action, target)
