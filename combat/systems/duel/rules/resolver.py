"""A round of the duel: reaction checks, then agility checks, then all damage at once."""

from collections.abc import Iterator, Mapping

from combat.rules import effects, further_blows
from combat.rules.events import Bonus, Throw, higher, total_of
from combat.rules.further_blows import Blow
from combat.rules.resolver import BaseRoundResolver
from combat.systems.duel.rules import sums
from combat.systems.duel.rules.records import (
    Action,
    AgilityChecked,
    Damage,
    Declared,
    Fighter,
    Orders,
    Raised,
    ReactionChecked,
    Setup,
    Strike,
    StruckFirst,
)
from combat.systems.duel.rules.sheet import Stat
from forums.errors import refusals_at

IDLE = Action()


def mutual_attacks(actions: Mapping[str, Action]) -> Iterator[tuple[str, str]]:
    """Each pair of fighters who attack each other, once."""
    seen = set()
    for fighter, action in actions.items():
        seen.add(fighter)
        target = action.victim
        if target and target not in seen and actions.get(target, IDLE).victim == fighter:
            yield fighter, target


class RoundResolver(BaseRoundResolver[Setup, Fighter, Orders]):
    actions: dict[str, Action]

    def check(self) -> None:
        for fighter, action in self.orders.actions.items():
            with refusals_at(f"actions.{fighter}"):
                self.require_able(fighter)
                if action.target:
                    self.require_able(action.target)
                if action.victim:
                    self.require_enemies(fighter, action.victim)

    def play(self) -> None:
        effects.use_moves_together(self)
        self.actions = {
            fighter.id: self._action(fighter.id)
            for fighter in self.fighters.values()
            if fighter.able
        }
        losers = {self._react(*pair) for pair in mutual_attacks(self.actions)}
        strikes = {
            fighter: self._strike(Blow(fighter, action.victim))
            for fighter, action in self.actions.items()
            if action.victim and fighter not in losers
        }
        for fighter in self.actions:
            self._carry(fighter, strikes.get(fighter), lost=fighter in losers)
        struck = [(strike, False) for strike in strikes.values()]
        for blow in self._further_blows(strikes):
            strike = self._strike(blow)
            streak = self[blow.attacker].streak
            streak = sums.streak_after(streak, hit=strike.hit, rules=self.setup.rules)
            self.update(blow.attacker, streak=streak)
            struck.append((strike, blow.is_extra))
        for strike, _is_extra in struck:
            if strike.damage:
                self.change_pool(strike.target, "health", -strike.damage.total)
        for strike, is_extra in struck:
            if strike.hit and not is_extra:
                effects.land_hit(self, strike.attacker, strike.target)

    def _further_blows(self, strikes: Mapping[str, Strike]) -> list[Blow]:
        if not (self.orders.moves or self.orders.extra_attacks):
            return []
        blows = []
        for fighter in self.actions:
            if first := strikes.get(fighter):
                blows += further_blows.swept(fighter, self.orders.moves.get(fighter), first.target)
            if not self[fighter].in_force("lost_turn", self.round):
                blows += further_blows.extra(self.orders, fighter)
        return [blow for blow in blows if blow.target in self.actions]

    def change_pool(self, fighter: str, pool: str, amount: int, *, by: str | None = None) -> None:
        health = min(max(self[fighter].health + amount, 0), self[fighter].max_health)
        self.update(fighter, health=health)

    def _action(self, fighter: str) -> Action:
        action = self.orders.actions.get(fighter, IDLE)
        if effects.loses_turn(self, fighter) or (action.victim and not self[action.victim].able):
            return Action(no_dodge=action.no_dodge)
        if action.do == "defend" or any(action.boost.values()):
            self.tell(Declared(fighter=fighter, action=action))
        return action

    def _stat_parts(self, fighter: str, stat: Stat) -> list[Bonus]:
        return [
            Bonus(stat, self[fighter].sheet.standing[stat]),
            Bonus("boost", self.actions[fighter].boost.get(stat, 0)),
            *self.bonuses(fighter, stat),
        ]

    def _stat(self, fighter: str, stat: Stat) -> int:
        return max(total_of(self._stat_parts(fighter, stat)), 0)

    def _raised(self, stat: Stat, *pair: str) -> Raised:
        is_carried = stat == "reaction" and self.setup.rules.carried_bonus == "stat"
        sides = (
            (*self._stat_parts(it, stat)[1:], Bonus("carried", self._carried(it) * is_carried))
            for it in pair
        )
        raised = tuple(tuple(part for part in parts if part.amount) for parts in sides)
        return raised if self.setup.tells_stats else ()

    def _throws(
        self, stat: Stat, pair: tuple[str, str], edges: tuple[int, int], carries: tuple[int, int]
    ) -> tuple[Throw, Throw]:
        casts = self.tray.read(
            *(self.die(fighter, stat, sums.DIE, enemy) for fighter, enemy in (pair, pair[::-1]))
        )
        first, second = (
            Throw.of(
                fighter,
                cast,
                (
                    Bonus("edge", edge),
                    Bonus("carried", carry),
                    *self.bonuses(fighter, f"{stat}_check"),
                ),
            )
            for fighter, cast, edge, carry in zip(pair, casts, edges, carries, strict=True)
        )
        return first, second

    def _react(self, first: str, second: str) -> str | None:
        """The fighter who loses the right to strike, if either does."""
        quicker = sums.strikes_first(self[first].first_strike, self[second].first_strike)
        opponent = {first: second, second: first}
        for fighter in opponent:
            if self[fighter].first_strike:
                self.update(fighter, first_strike=False)
        if quicker is not None:
            striker = (first, second)[quicker]
            self.tell(StruckFirst(fighter=striker, loser=opponent[striker]))
            return opponent[striker]
        edges, carries = sums.reaction_bonuses(
            (self._stat(first, "reaction"), self._stat(second, "reaction")),
            (self._carried(first), self._carried(second)),
            self.setup.rules,
        )
        throws = self._throws("reaction", (first, second), edges, carries)
        winner = higher(*throws)
        raised = self._raised("reaction", first, second)
        self.tell(ReactionChecked(throws=throws, winner=winner, raised=raised))
        return opponent[winner] if winner else None

    def _carried(self, fighter: str) -> int:
        return sums.carried(self[fighter].losses, poised=self[fighter].poised)

    def _strike(self, blow: Blow) -> Strike:
        attacker, target, is_extra = blow
        sure, waived = self.hits_surely(attacker), self.actions[target].no_dodge
        hit = sure or waived or self._wins_agility(attacker, target)
        hurts = hit and (is_extra or not self.is_harmless(attacker))
        strike = Strike(
            attacker=attacker,
            target=target,
            hit=hit,
            unopposed="sure_hit" if sure else "no_dodge" if waived else None,
            damage=self._damage(attacker, target) if hurts else None,
        )
        self.tell(strike)
        return strike

    def _wins_agility(self, attacker: str, target: str) -> bool:
        agilities = self._stat(attacker, "agility"), self._stat(target, "agility")
        edges = sums.edges(*agilities, self.setup.rules)
        winner, raised = None, self._raised("agility", attacker, target)
        while winner is None:
            attack, dodge = self._throws("agility", (attacker, target), edges, (0, 0))
            self.tell(AgilityChecked(attack=attack, dodge=dodge, raised=raised))
            winner, raised = higher(attack, dodge), ()  # A tie's second throw has the same.
        return winner == attacker

    def _damage(self, attacker: str, target: str) -> Damage:
        rules, sheet = self.setup.rules, self[attacker].sheet
        strength, *others = self._stat_parts(attacker, "strength")
        others += [Bonus("traits", sheet.extra_damage), *self.bonuses(attacker, "damage")]
        parts = (strength, *(part for part in others if part.amount))
        doubled = sums.is_doubled(self[attacker].streak, has_combo=sheet.has_combo)
        blocked = sums.is_blocked(
            has_block=self[target].sheet.has_block,
            defending=self.actions[target].do == "defend",
            rules=rules,
        )
        return Damage(
            parts=parts,
            base=sums.base_damage(total_of(parts)),
            doubled=doubled,
            blocked=blocked,
            total=sums.damage(total_of(parts), doubled=doubled, blocked=blocked, rules=rules),
        )

    def _carry(self, fighter: str, strike: Strike | None, *, lost: bool) -> None:
        part: sums.Part
        if strike or lost:
            part = "struck" if strike else "lost"
        else:
            part = "defended" if self.actions[fighter].do == "defend" else "idle"
        before = self[fighter]
        losses, poised = sums.carried_after(part, before.losses, poised=before.poised)
        hit = strike.hit if strike else None
        streak = sums.streak_after(before.streak, hit=hit, rules=self.setup.rules)
        self.update(fighter, losses=losses, poised=poised, streak=streak)
