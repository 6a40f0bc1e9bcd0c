from collections.abc import Iterator, Sequence
from itertools import count

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from combat.drafting.fields import NOBODY, ORDER, Answers
from combat.drafting.questions import FighterQuestions, Questionnaire, names_of
from combat.rules.state import PAIR
from combat.systems.wolves.rules.records import Fighter, Orders
from combat.systems.wolves.rules.sheet import DICE
from forums.phrases import Phrase
from forums.records import Json

CARRIED = frozenset({"target", ORDER})
WORDING: dict[str, Phrase] = {
    "horror": gettext_lazy("uses the horror die"),
    "horror_at": gettext_lazy("aimed at %(answer)s"),
    **{
        f"drop{number}": gettext_lazy("if a die is lost, it is %(answer)s")
        for number in range(1, len(DICE) + 1)
    },
    "move": gettext_lazy("the move “%(answer)s”"),
    "move_target": gettext_lazy("aimed at %(answer)s"),
}

Ask = FighterQuestions[Fighter]


def ask_round(table: Questionnaire[Fighter]) -> Json:
    asks = table.fighters if len(table.fighters) == PAIR else table.in_turn_order()
    attackers = [ask for ask in asks if not ask.flag("defends", _("Only defends"), "folded")]
    exchanges: list[Json] = [{"between": list(pair)} for pair in _pairs(table, attackers)]
    drop = {}
    for ask in asks:
        attacks = ask in attackers
        own = [exchange for exchange in exchanges if ask.fighter.id in exchange["between"]]
        may_frighten = attacks and own and ask.fighter.has_horror
        if may_frighten and ask.flag("horror", _("Use the horror die")):
            _exchange_of_horror(ask, own).setdefault("horror", []).append(ask.fighter.id)
        if dice := _dice_to_lose(ask, exchanges=len(own)):
            drop[ask.fighter.id] = dice
        if attacks:
            move = ask.move(_("Special move"))
            if own:
                ask.also_struck(move, *_gone_for(ask, own))
            ask.extra_attacks()
    # In the order of the fight, which an undo gives back, and not of the exchanges.
    passive = {ask.fighter.id for ask in asks if ask not in attackers}
    rare = {"drop": drop, "defending": [each for each in table.state.by_id if each in passive]}
    return {"exchanges": exchanges, **{key: value for key, value in rare.items() if value}}


def _pairs(table: Questionnaire[Fighter], attackers: Sequence[Ask]) -> list[tuple[str, str]]:
    if len(table.fighters) == PAIR:
        return [(ask.fighter.id, ask.state.enemies_of(ask.fighter)[0].id) for ask in attackers[:1]]
    pairs: list[tuple[str, str]] = []
    for ask in attackers:
        fighter = ask.fighter.id
        target = ask.enemy("target", _("Opponent"), extra={NOBODY: pgettext("opponent", "none")})
        if target == NOBODY:
            continue
        # Two who go for each other have one exchange, not two.
        if (target, fighter) not in pairs:
            pairs.append((fighter, target))
        pairs += [(fighter, other) for other in _further_targets(ask)]
    return pairs


def _further_targets(ask: Ask) -> Iterator[str]:
    options = {"": "—", **names_of(ask.state.enemies_of(ask.fighter))}
    for number in count(2):
        if not (target := ask.pick(f"target{number}", _("One more exchange"), options, "gm")):
            return
        yield target


def _gone_for(ask: Ask, own: Sequence[Json]) -> list[str]:
    """Those whom the wolf goes for, or else the first to go for the wolf."""
    pairs = [exchange["between"] for exchange in own]
    chosen = [it.value for it in ask.controls if it.question == "target" and it.value != NOBODY]
    chosen += [second for first, second in pairs if first == ask.fighter.id]
    return chosen or pairs[0][:1]


def _exchange_of_horror(ask: Ask, own: Sequence[Json]) -> Json:
    """The first with the enemy whom the undead chooses."""
    by_enemy: dict[str, Json] = {}
    for exchange in own:
        [enemy] = set(exchange["between"]) - {ask.fighter.id}
        by_enemy.setdefault(enemy, exchange)
    enemies = names_of(ask.state.by_id[enemy] for enemy in by_enemy)
    return by_enemy[ask.pick("horror_at", _("On whom"), enemies)]


def _dice_to_lose(ask: Ask, *, exchanges: int) -> list[str]:
    fighter = ask.fighter
    held = {str(name): f"{DICE[name]} d{sides}" for name, sides in fighter.dice.items()}
    chosen: list[str] = []
    for mark in fighter.sheet.marks[len(fighter.lost_dice) :]:
        options: dict[str, Phrase] = {"": _("the smallest"), **held}
        label = _("Die to lose at wound %(mark)s") % {"mark": mark}
        within_reach = mark <= fighter.wounds + exchanges
        die = ask.pick(
            f"drop{len(chosen) + 1}", label, options, "open" if within_reach else "folded"
        )
        if not die:
            break
        chosen.append(die)
        del held[die]
    return chosen


def answers(orders: Orders, fighter: str) -> Answers:
    given: dict[str, str | int | bool] = {
        f"drop{number}": die for number, die in enumerate(orders.drop.get(fighter, ()), start=1)
    }
    if fighter in orders.defending:
        return given | {"defends": True}
    if orders.exchanges is None:
        return given
    begun = [
        (place, exchange.between[1])
        for place, exchange in enumerate(orders.exchanges, start=1)
        if exchange.between[0] == fighter
    ]
    for exchange in orders.exchanges:
        if fighter in exchange.horror:
            [enemy] = set(exchange.between) - {fighter}
            given |= {"horror": True, "horror_at": enemy}
    if not begun:
        # Answering an attacker adds no exchange, as long as the attacker goes first.
        attackers = [each.between[0] for each in orders.exchanges if each.between[1] == fighter]
        swept = orders.moves[fighter].also if fighter in orders.moves else ()
        attackers.sort(key=swept.__contains__)
        return given | {"target": attackers[0] if attackers else NOBODY}
    (place, target), *further = begun
    if any(each.between == (target, fighter) for each in orders.exchanges[: place - 1]):
        further = begun
    given |= {f"target{number}": other for number, (_at, other) in enumerate(further, start=2)}
    return given | {ORDER: place, "target": target}
