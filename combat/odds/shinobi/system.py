from collections.abc import Iterator
from itertools import product, takewhile

from characters.rules.shinobi import HIGHEST_GRADE, LOWEST_GRADE, MAX_SHIFT, STATS, Sheet
from combat.odds.dice import SeededDice
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.odds.shinobi import chain
from combat.odds.system import Build, OddsPart, Scale, SystemLab, SystemOdds, any_enemy
from combat.rules.events import total_of
from combat.rules.shinobi import sums
from combat.rules.shinobi.orders import Manoeuvre, Orders, Setup, Turn
from combat.rules.shinobi.records import Attacked, Fighter
from combat.rules.state import State
from forums.dice.notation import parse_expression
from forums.limits import MAX_LEVEL
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy
from forums.records import Json, load


class ShinobiOdds(SystemOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy(
        "They take turns in the listed order, keep their postures and repeat their usual attacks, "
        "spending no chakra."
    )
    GROUP_PLAN = gettext_lazy(
        "They take turns in the listed order, keep their postures and repeat their usual attacks "
        "on random enemies, spending no chakra."
    )
    TURN_WORK = 70

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        return chain.solve(first, second, self.setup.rules, effort)

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        return Orders(turns=tuple(_attack(one, any_enemy(state, one, dice)) for one in state.able))

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        return [*self._next_attack(state, first, second), *self._next_attack(state, second, first)]

    def is_stalled(self, state: State[Fighter]) -> bool:
        return not any(
            chain.hit_chance(one, enemy, self.setup.rules, weakened=one.status == "weakened")
            for one in state.able
            if _can_hurt(one)
            for enemy in state.enemies_of(one)
        )

    def _next_attack(self, state: State[Fighter], one: Fighter, target: Fighter) -> Iterator[str]:
        # Those who go earlier have their guard up again by this turn.
        earlier = takewhile(lambda other: other is not one, state.able)
        turns = (*(Turn(fighter=other.id) for other in earlier), _attack(one, target))
        for event in self.probe(state, Orders(turns=turns)):
            if isinstance(event, Attacked) and event.throw:
                chance = chain.chance_to_beat(total_of(event.throw.bonuses), total_of(event.armour))
                yield self.hits(one, target, chance)
            elif isinstance(event, Attacked):
                yield self.hits(one, target, 1)


def _attack(attacker: Fighter, target: Fighter) -> Turn:
    usual = attacker.sheet.usual_attack
    manoeuvre = Manoeuvre(
        do="attack", target=target.id, stat=usual.stat, ranged=usual.ranged, damage=usual.damage
    )
    return Turn(fighter=attacker.id, manoeuvre=manoeuvre)


def _can_hurt(fighter: Fighter) -> bool:
    roll = parse_expression(fighter.sheet.usual_attack.damage)
    highest = sum(term.count * (term.sides if term.sign > 0 else -1) for term in roll.dice)
    return sums.damage(highest + roll.constant) > 0


class ShinobiLab(SystemLab):
    SCALE = Scale(gettext_lazy("Level"), default=0, maximum=MAX_LEVEL)
    LEGEND = gettext_lazy(
        "A build is the shifts of strength, agility and endurance, with no clan and a plain punch."
    )
    TAKES_TURNS = True

    def builds(self, step: int) -> list[Build]:
        return [
            Build(
                " ".join(f"{shift:+}" if shift else "0" for shift in shifts).replace("-", "−"),
                {"level": step, "shifts": dict(zip(STATS, shifts, strict=True))},
            )
            for shifts in product(range(LOWEST_GRADE, MAX_SHIFT + 1), repeat=len(STATS))
            if sum(shifts) == 0
        ]

    def upgrades(self, sheet: Json) -> list[Build]:
        """A grade is raised as a clan would raise it, since shifts must sum to zero."""
        ninja, clan = load(Sheet, sheet), sheet.get("clan_bonus", {})
        grades = [
            Build(f"{name} +1", sheet | {"clan_bonus": clan | {stat: clan.get(stat, 0) + 1}})
            for stat, name in STATS.items()
            if ninja.grade(stat) < HIGHEST_GRADE
        ]
        level = Build(f"{_('level')} +1", sheet | {"level": ninja.level + 1})
        return [level, *grades] if ninja.level < MAX_LEVEL else grades

    def rested(self, sheet: Json) -> Json:
        return {key: value for key, value in sheet.items() if key not in Sheet.POOLS}


odds = OddsPart(ShinobiOdds, ShinobiLab())
