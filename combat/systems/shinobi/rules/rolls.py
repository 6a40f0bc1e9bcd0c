"""A shinobi's d100 rolls: attacks, characteristic rolls and the order of turns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from combat.rules import effects
from combat.rules.events import Bonus, Throw, total_of
from combat.rules.resolver import BaseBout
from combat.systems.shinobi.rules import sums
from combat.systems.shinobi.rules.orders import Check, Manoeuvre, Orders, Setup, Turn
from combat.systems.shinobi.rules.records import Attacked, Checked, Fighter, OrderRolled
from combat.systems.shinobi.rules.sheet import Stat

ShinobiBout: TypeAlias = BaseBout[Setup, Fighter, Orders]


def attack(bout: ShinobiBout, attacker: str, target: str, manoeuvre: Manoeuvre) -> None:
    all_out = manoeuvre.do == "all_out"
    if all_out:
        bout.update(attacker, exposed=bout.setup.rules.all_out)
    event = Attacked(attacker=attacker, target=target, all_out=all_out, hit=True)
    if bout[target].status == "unconscious":
        event = replace(event, unrolled="helpless")
    elif bout.hits_surely(attacker):
        event = replace(event, unrolled="sure_hit")
    else:
        throw = _attack_throw(bout, attacker, target, manoeuvre)
        armour = bout[target].armour_parts(bout.round)
        hit = sums.beats(throw.total, total_of(armour))
        event = replace(event, throw=throw, armour=armour, hit=hit)
    # Told before the damage is asked for, so that a waiting round already shows the hit.
    bout.tell(event)
    if event.hit and not bout.is_harmless(attacker):
        throw = bout.roll(attacker, "damage", manoeuvre.damage, bout.bonuses(attacker, "damage"))
        damage = sums.damage(throw.total)
        bout.events[-1] = replace(event, damage_throw=throw, damage=damage)
        bout.change_pool(target, "health", -damage)
    if event.hit:
        effects.land_hit(bout, attacker, target)


def characteristic_roll(bout: ShinobiBout, fighter: str, check: Check) -> None:
    rollers = [(fighter, check.stat)]
    if check.opponent and bout[check.opponent].able:
        rollers.append((check.opponent, check.opponent_stat or check.stat))
    throw, *others = _stat_throws(bout, rollers, "check")
    opposing = others[0] if others else None
    against = opposing.total if opposing else check.against
    passed = sums.beats(throw.total, against)
    bout.tell(
        Checked(stat=check.stat, throw=throw, against=against, opposing=opposing, passed=passed)
    )


def rolled_order(bout: ShinobiBout, turns: Iterable[Turn]) -> list[Turn]:
    """By an agility roll, highest first. Equal totals keep the order that the GM gave."""
    by_fighter = {turn.fighter: turn for turn in turns if bout[turn.fighter].able}
    throws = _stat_throws(bout, [(fighter, "agility") for fighter in by_fighter], "order")
    throws.sort(key=lambda throw: -throw.total)
    bout.tell(OrderRolled(throws=tuple(throws)))
    return [by_fighter[throw.fighter] for throw in throws]


def _stat_throws(
    bout: ShinobiBout, rollers: Sequence[tuple[str, Stat]], purpose: str
) -> list[Throw]:
    casts = bout.tray.read(*(bout.die(fighter, purpose, sums.DIE) for fighter, _stat in rollers))
    return [
        Throw.of(fighter, cast, _bonuses(bout, fighter, stat) + bout.bonuses(fighter, "check"))
        for (fighter, stat), cast in zip(rollers, casts, strict=True)
    ]


def _attack_throw(bout: ShinobiBout, attacker: str, target: str, manoeuvre: Manoeuvre) -> Throw:
    [cast] = bout.tray.read(bout.die(attacker, "attack", sums.DIE))
    rules = bout.setup.rules
    bonuses = [
        *_bonuses(bout, attacker, manoeuvre.stat),
        Bonus("all_out", rules.all_out * (manoeuvre.do == "all_out")),
        *sums.range_bonuses(
            manoeuvre,
            posture=bout[attacker].posture,
            target_posture=bout[target].posture,
            rules=rules,
        ),
        *bout.bonuses(attacker, "attack"),
    ]
    return Throw.of(attacker, cast, bonuses)


def _bonuses(bout: ShinobiBout, fighter: str, stat: Stat | None) -> list[Bonus]:
    weakened = bout[fighter].status == "weakened"
    from_effects = bout.bonuses(fighter, stat) if stat else []
    return sums.roll_bonuses(bout[fighter].sheet, stat, weakened=weakened) + from_effects
