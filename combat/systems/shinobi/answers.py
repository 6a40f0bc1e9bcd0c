"""From a shinobi round's declarations back to the answers that `declarations` asks for."""

from collections.abc import Sequence

from characters.rules.moves import Attack
from combat.drafting.fields import ORDER, ROUND, Answers, prefix_of
from combat.rules.events import Event
from combat.systems.shinobi.questions import STOCK_ATTACKS
from combat.systems.shinobi.rules.orders import ATTACKS, Manoeuvre, Orders, SideAction, Turn
from combat.systems.shinobi.rules.records import OrderRolled

CARRIED = frozenset(
    {ORDER, "do", "target", "weapon", "stat", "damage", "ranged", "trigger", "then"}
    | {"if", "if_chakra", "if_cancels"}
)


def answers(orders: Orders, fighter: str) -> Answers:
    if fighter == ROUND:
        return {"roll_order": orders.roll_order}
    for place, turn in enumerate(orders.turns, start=1):
        if turn.fighter == fighter:
            return {
                ORDER: place,
                **_manoeuvre(turn.manoeuvre),
                **_side_action("side", turn.side_action),
                **_extras(turn),
            }
    return {"do": "nothing"}


def rolled_order(events: Sequence[Event]) -> list[str]:
    rolled = (event for event in events if isinstance(event, OrderRolled))
    return [throw.fighter for event in rolled for throw in event.throws]


def _manoeuvre(manoeuvre: Manoeuvre) -> Answers:
    if manoeuvre.do != "wait":
        return {"do": manoeuvre.do, **_deed(manoeuvre)}
    then = manoeuvre.then or Manoeuvre()
    return {
        "do": "wait",
        "trigger": manoeuvre.trigger,
        "then": "side" if manoeuvre.then_side_action else then.do,
        **_deed(then),
        **_side_action("then_side", manoeuvre.then_side_action),
    }


def _deed(deed: Manoeuvre) -> Answers:
    given: Answers = {"note": deed.note, "chakra": deed.chakra}
    if deed.do not in ATTACKS:
        return given
    attack = Attack(stat=deed.stat, ranged=deed.ranged, damage=deed.damage)
    weapon = next((key for key, stock in STOCK_ATTACKS.items() if stock == attack), "custom")
    numbers: Answers = {"stat": deed.stat, "ranged": deed.ranged, "damage": deed.damage}
    return {**given, **numbers, "target": deed.target, "weapon": weapon}


def _side_action(name: str, action: SideAction | None) -> Answers:
    if action is None:
        return {}
    return {
        name: action.do,
        f"{name}_posture": action.posture,
        f"{name}_note": action.note,
        f"{name}_chakra": action.chakra,
    }


def _extras(turn: Turn) -> Answers:
    given: dict[str, str | int | bool | None] = {}
    given |= {f"wait_{prefix_of(waiter)}": True for waiter in turn.fires_waits}
    given |= {f"if_{prefix_of(owner)}": True for owner in turn.fires_conditionals}
    if check := turn.check:
        given |= {"check": check.stat, "check_against": check.against}
        given |= {"check_opponent": check.opponent, "check_their": check.opponent_stat}
    if conditional := turn.conditional:
        given |= {"if": conditional.text, "if_chakra": conditional.chakra}
        given |= {"if_cancels": conditional.cancels_attack}
    return given
