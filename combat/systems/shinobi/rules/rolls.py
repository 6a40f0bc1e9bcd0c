"""A shinobi's d100 rolls: attacks, characteristic rolls and the order of turns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from combat.rules import effects
from combat.rules.events import Bonus, Throw, total_of
from combat.rules.resolver import BaseRoundResolver
from combat.systems.shinobi.rules import sums
from combat.systems.shinobi.rules.orders import Check, Manoeuvre, Orders, Setup, Turn
from combat.systems.shinobi.rules.records import Attacked, Checked, Fighter, OrderRolled
from combat.systems.shinobi.rules.sheet import Stat

ShinobiResolver: TypeAlias = BaseRoundResolver[Setup, Fighter, Orders]


def attack(resolver: ShinobiResolver, attacker: str, target: str, manoeuvre: Manoeuvre) -> None:
    all_out = manoeuvre.do == "all_out"
    if all_out:
        resolver.update(attacker, exposed=resolver.setup.rules.all_out)
    event = Attacked(attacker=attacker, target=target, all_out=all_out, hit=True)
    if resolver[target].status == "unconscious":
        event = replace(event, unrolled="helpless")
    elif resolver.hits_surely(attacker):
        event = replace(event, unrolled="sure_hit")
    else:
        throw = _attack_throw(resolver, attacker, target, manoeuvre)
        armour = resolver[target].armour_parts(resolver.round)
        hit = sums.beats(throw.total, total_of(armour))
        event = replace(event, throw=throw, armour=armour, hit=hit)
    # Told before the damage is asked for, so that a waiting round already shows the hit.
    resolver.tell(event)
    if event.hit and not resolver.is_harmless(attacker):
        throw = resolver.roll(
            attacker,
            "damage",
            manoeuvre.damage,
            resolver.bonuses(attacker, "damage"),
            against=target,
        )
        damage = sums.damage(throw.total)
        resolver.events[-1] = replace(event, damage_throw=throw, damage=damage)
        resolver.change_pool(target, "health", -damage)
    if event.hit:
        effects.land_hit(resolver, attacker, target)


def characteristic_roll(resolver: ShinobiResolver, fighter: str, check: Check) -> None:
    rollers = [(fighter, check.stat)]
    if check.opponent and resolver[check.opponent].able:
        rollers.append((check.opponent, check.opponent_stat or check.stat))
    throw, *others = _stat_throws(resolver, rollers, "check")
    opposing = others[0] if others else None
    against = opposing.total if opposing else check.against
    passed = sums.beats(throw.total, against)
    resolver.tell(
        Checked(stat=check.stat, throw=throw, against=against, opposing=opposing, passed=passed)
    )


def rolled_order(resolver: ShinobiResolver, turns: Iterable[Turn]) -> list[Turn]:
    """By an agility roll, highest first. Equal totals keep the order that the GM gave."""
    by_fighter = {turn.fighter: turn for turn in turns if resolver[turn.fighter].able}
    throws = _stat_throws(resolver, [(fighter, "agility") for fighter in by_fighter], "order")
    throws.sort(key=lambda throw: -throw.total)
    resolver.tell(OrderRolled(throws=tuple(throws)))
    return [by_fighter[throw.fighter] for throw in throws]


def _stat_throws(
    resolver: ShinobiResolver, rollers: Sequence[tuple[str, Stat]], purpose: str
) -> list[Throw]:
    casts = resolver.tray.read(
        *(resolver.die(fighter, purpose, sums.DIE) for fighter, _stat in rollers)
    )
    return [
        Throw.of(
            fighter, cast, _bonuses(resolver, fighter, stat) + resolver.bonuses(fighter, "check")
        )
        for (fighter, stat), cast in zip(rollers, casts, strict=True)
    ]


def _attack_throw(
    resolver: ShinobiResolver, attacker: str, target: str, manoeuvre: Manoeuvre
) -> Throw:
    [cast] = resolver.tray.read(resolver.die(attacker, "attack", sums.DIE, target))
    rules = resolver.setup.rules
    bonuses = [
        *_bonuses(resolver, attacker, manoeuvre.stat),
        Bonus("all_out", rules.all_out * (manoeuvre.do == "all_out")),
        *sums.range_bonuses(
            manoeuvre,
            posture=resolver[attacker].posture,
            target_posture=resolver[target].posture,
            rules=rules,
        ),
        *resolver.bonuses(attacker, "attack"),
    ]
    return Throw.of(attacker, cast, bonuses)


def _bonuses(resolver: ShinobiResolver, fighter: str, stat: Stat | None) -> list[Bonus]:
    weakened = resolver[fighter].status == "weakened"
    from_effects = resolver.bonuses(fighter, stat) if stat else []
    return sums.roll_bonuses(resolver[fighter].sheet, stat, weakened=weakened) + from_effects
