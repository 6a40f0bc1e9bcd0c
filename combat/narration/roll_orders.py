"""The lines of a post that say who must roll what."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from combat.rules.dice import Die
from forums.dice.rollers import how_to_roll, roll_order
from forums.markup.style import PostStyle
from forums.markup.tree import Block, Inlines, Line, Words, fill, joined
from forums.phrases import Phrase
from forums.phrases import gettext as _


@dataclass(frozen=True)
class RollOrders:
    style: PostStyle
    purposes: Mapping[str, Phrase]
    names: Mapping[str, Inlines]  # of the fighters whose dice may be told

    def lines(self, needed: Sequence[Die], ahead: Sequence[Die]) -> list[Block]:
        now, later = [*self._orders(needed)], [*self._orders(ahead)]
        if not now and not later:
            return []
        if now and later:
            now.append(Line(fill(_("To save a day, roll these in the same post:"))))
        return [*now, *later, Line((Words(how_to_roll(self.style.roller, self.style.dialect)),))]

    def _orders(self, dice: Sequence[Die]) -> Iterator[Block]:
        counts: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
        for die in dice:
            if die.fighter in self.names:
                counts[die.fighter][die.purpose, die.sides] += 1
        for fighter, groups in counts.items():
            for (purpose, sides), count in groups.items():
                reason = str(self.purposes[purpose]).capitalize()
                order = roll_order(
                    self.style.roller, self.style.dialect, count=count, sides=sides, reason=reason
                )
                yield Line(joined(" — ", [self.names[fighter], Words(order)]))
