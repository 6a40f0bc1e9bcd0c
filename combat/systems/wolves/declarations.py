from collections.abc import Iterator, Sequence
from itertools import count

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from characters.rules.wolves import DICE
from combat.questions import ORDER, Answers, FighterQuestions, Questionnaire, names_of
from combat.rules.wolves.bout import PAIR
from combat.rules.wolves.records import Fighter, Orders
from forums.phrases import Phrase
from forums.records import Json

CARRIED = frozenset({"target", ORDER})
NOBODY = "-"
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
    pairs = _pairs(table)
    exchanges: list[Json] = [{"between": list(pair)} for pair in pairs]
    drop = {}
    for ask in table.fighters:
        own = [exchange for exchange in exchanges if ask.fighter.id in exchange["between"]]
        if ask.fighter.has_horror and own and ask.flag("horror", _("Use the horror die")):
            _exchange_of_horror(ask, own).setdefault("horror", []).append(ask.fighter.id)
        if dice := _dice_to_lose(ask, exchanges=len(own)):
            drop[ask.fighter.id] = dice
        ask.move(_("Special move"))
    return {"exchanges": exchanges, **({"drop": drop} if drop else {})}


def _pairs(table: Questionnaire[Fighter]) -> list[tuple[str, str]]:
    if len(table.fighters) == PAIR:
        first, second = table.fighters
        return [(first.fighter.id, second.fighter.id)]
    pairs: list[tuple[str, str]] = []
    for ask in table.in_turn_order():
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
        return given | {"target": attackers[0] if attackers else NOBODY}
    (place, target), *further = begun
    if any(each.between == (target, fighter) for each in orders.exchanges[: place - 1]):
        further = begun
    given |= {f"target{number}": other for number, (_at, other) in enumerate(further, start=2)}
    return given | {ORDER: place, "target": target}
