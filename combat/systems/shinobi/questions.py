from collections.abc import Sequence

from django.utils.translation import gettext as _

from characters.rules.moves import Attack, Move
from combat.drafting.controls import Options, Place
from combat.drafting.questions import FighterQuestions, Questionnaire, names_of
from combat.systems.shinobi.rules.orders import ATTACKS, AWAITED
from combat.systems.shinobi.rules.records import Fighter
from combat.systems.shinobi.rules.sheet import PUNCH, SHURIKEN, STATS
from combat.systems.shinobi.words import MANOEUVRES, POSTURES, SIDE_ACTIONS
from forums.phrases import Phrase
from forums.records import Json, dump

Ask = FighterQuestions[Fighter]

STOCK_ATTACKS = {"punch": PUNCH, "shuriken": SHURIKEN}
STAT_OPTIONS: Options = {str(stat): name for stat, name in STATS.items()}


def ask_round(table: Questionnaire[Fighter]) -> Json:
    rolled = table.round.flag("roll_order", _("Roll for the order of turns"), "gm")
    asks = table.in_turn_order()
    turns = [_turn(ask) for ask in asks]
    _remind_of_waits(asks, turns, order_known=not rolled)
    _remind_of_conditionals(asks, turns)
    return {"turns": turns, **({"roll_order": True} if rolled else {})}


def _turn(ask: Ask) -> Json:
    manoeuvre = _manoeuvre(ask)
    if manoeuvre["do"] != "nothing":
        ask.extra_attacks()
    turn = {
        "fighter": ask.fighter.id,
        "manoeuvre": manoeuvre,
        "side_action": _side_action(ask, "side", _("Side action"), {"": "—", **SIDE_ACTIONS}),
        "check": _check(ask),
        "conditional": _conditional(ask),
    }
    reach = {"move": ask.fighter.reach("move"), "run": ask.fighter.reach("run")}
    ask.hints.append(_("Can move %(move)s m, or run %(run)s m.") % reach)
    return _without_blanks(turn)


def _manoeuvre(ask: Ask) -> Json:
    do = ask.select("do", _("Manoeuvre"), MANOEUVRES)
    if do != "wait":
        return _deed(ask, do)
    wait = {"do": do, "trigger": ask.text("trigger", _("Waits for what"))}
    awaited = {key: name for key, name in MANOEUVRES.items() if key in AWAITED}
    then = ask.select("then", _("And then"), {**awaited, "side": _("a side action")})
    if then == "side":
        return wait | {"then_side_action": _side_action(ask, "then_side", _("Which"), SIDE_ACTIONS)}
    return wait | {"then": _deed(ask, then)}


def _deed(ask: Ask, do: str) -> Json:
    deed: Json = {"do": do}
    if do in ATTACKS:
        deed["target"] = ask.enemy("target", _("Target"), extra=_other_targets(ask))
        technique = ask.move(_("Technique"), "open")
        ask.also_struck(technique, deed["target"])
        deed |= dump(_attack(ask, technique), brief=True)
    else:
        ask.move(_("Technique"), "folded" if do in {"run", "nothing"} else "open")
    place: Place = "open" if do in {"prepare", "other"} else "folded"
    deed["note"] = ask.text("note", _("In a few words"), place)
    deed["chakra"] = ask.number("chakra", _("Extra chakra spent"), "folded")
    return _without_blanks(deed)


def _other_targets(ask: Ask) -> Options:
    """The unconscious can be finished off, and an ally can be shoved out of harm's way."""
    fighter = ask.fighter
    return names_of(
        other
        for other in ask.state.fighters
        if other.id != fighter.id
        and (other.status == "unconscious" or (other.able and other.side == fighter.side))
    )


def _attack(ask: Ask, technique: Move | None) -> Attack:
    if technique and technique.attack:
        return technique.attack
    attacks = dict(STOCK_ATTACKS)
    options: dict[str, Phrase] = {"punch": _("punch"), "shuriken": _("shuriken")}
    if (usual := ask.fighter.sheet.usual_attack) not in attacks.values():
        attacks["usual"] = usual
        options = {"usual": _("usual attack"), **options}
    options = {key: f"{name} ({attacks[key].damage})" for key, name in options.items()}
    default = next(key for key, attack in attacks.items() if attack == usual)
    weapon = ask.pick("weapon", _("With what"), options | {"custom": _("other…")}, default=default)
    if weapon in attacks:
        return attacks[weapon]
    chosen = ask.select("stat", _("Stat"), {"": _("a bare d100"), **STAT_OPTIONS})
    return Attack(
        stat=next((stat for stat in STATS if stat == chosen), None),
        damage=ask.dice("damage", _("Damage"), default=PUNCH.damage, signed=False),
        ranged=ask.flag("ranged", _("Ranged")),
    )


def _side_action(ask: Ask, name: str, label: str, options: Options) -> Json:
    action: Json = {"do": ask.select(name, label, options)}
    if action["do"] == "posture":
        action["posture"] = ask.select(f"{name}_posture", _("Posture"), POSTURES)
    if action["do"] in {"talk", "quick", "other"}:
        action["note"] = ask.text(f"{name}_note", _("What exactly"))
        action["chakra"] = ask.number(f"{name}_chakra", _("Chakra"))
    return _without_blanks(action)


def _check(ask: Ask) -> Json:
    stat = ask.select("check", _("Characteristic roll"), {"": "—", **STAT_OPTIONS}, "gm")
    if not stat:
        return {}
    others = names_of(other for other in ask.state.able if other.id != ask.fighter.id)
    if opponent := ask.pick("check_opponent", _("Against"), {"": _("a number"), **others}, "gm"):
        theirs = ask.pick("check_their", _("Their stat"), STAT_OPTIONS, "gm", default=stat)
        return {"stat": stat, "opponent": opponent, "opponent_stat": theirs}
    return {"stat": stat, "against": ask.number("check_against", _("To beat"), "gm", signed=True)}


def _conditional(ask: Ask) -> Json:
    if not (text := ask.text("if", _("Conditional action: “if…, then…”"), "folded")):
        return {}
    return {
        "text": text,
        "chakra": ask.number("if_chakra", _("Its cost in chakra"), "folded"),
        "cancels_attack": ask.flag("if_cancels", _("It cancels the attack"), "folded"),
    }


def _remind_of_waits(asks: Sequence[Ask], turns: Sequence[Json], *, order_known: bool) -> None:
    """On each turn that falls inside someone's wait, ask the GM whether it sets the wait off."""
    for position, (waiter, own_turn) in enumerate(zip(asks, turns, strict=True)):
        everyone = [index for index in range(len(asks)) if index != position]
        earlier = [index for index in everyone if index < position or not order_known]
        later = [index for index in everyone if index > position or not order_known]
        windows = []
        if waiter.fighter.wait:
            windows.append((waiter.fighter.wait.manoeuvre.trigger, earlier))
        if own_turn["manoeuvre"]["do"] == "wait" and (order_known or not windows):
            windows.append((own_turn["manoeuvre"]["trigger"], later))
        for trigger, window in windows:
            label = _("This turn sets off a wait. %(name)s: %(trigger)s")
            label %= {"name": waiter.fighter.name, "trigger": trigger or "…"}
            for index in window:
                if asks[index].flag(f"wait_{waiter.prefix}", label, "reminder"):
                    turns[index].setdefault("fires_waits", []).append(waiter.fighter.id)
                    break


def _remind_of_conditionals(asks: Sequence[Ask], turns: Sequence[Json]) -> None:
    for owner, own_turn in zip(asks, turns, strict=True):
        if "conditional" not in own_turn:
            continue
        label = _("This turn sets off a conditional action. %(name)s: %(text)s")
        label %= {"name": owner.fighter.name, "text": own_turn["conditional"]["text"]}
        for ask, turn in zip(asks, turns, strict=True):
            aimed = turn["manoeuvre"].get("target") == owner.fighter.id
            place: Place = "reminder" if aimed else "gm"
            if ask is not owner and ask.flag(f"if_{owner.prefix}", label, place):
                turn.setdefault("fires_conditionals", []).append(owner.fighter.id)


def _without_blanks(declared: Json) -> Json:
    return {key: value for key, value in declared.items() if value}
