"""The lines of a post that ask the players to roll."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from combat.rules.dice import Die
from combat.rules.state import PAIR
from forums.dice.rollers import how_to_roll, roll_order
from forums.markup.lists import listed
from forums.markup.style import PostStyle
from forums.markup.tree import Block, Inlines, Line, Words, fill
from forums.names.things import in_a_sentence
from forums.phrases import Phrase, is_russian
from forums.phrases import gettext as _

Wanted = tuple[tuple[tuple[str, int], int], ...]  # how many dice of each purpose and size
MOST_REQUESTS = 2
_LISTED = "%(names)s — %(dice)s."


@dataclass(frozen=True)
class RollOrders:
    style: PostStyle
    purposes: Mapping[str, Phrase]
    names: Mapping[str, Inlines]  # of the fighters whose dice may be told

    def lines(self, needed: Sequence[Die], ahead: Sequence[Die]) -> list[Block]:
        first, everyone = self.addressed(needed), self.addressed([*needed, *ahead])
        if not first or (first != everyone and len(everyone) > PAIR):
            # “In the same post” means nothing to those who have not been asked for a post.
            needed, ahead = [*needed, *ahead], ()
        now, later = self._grouped(needed), self._grouped(ahead)
        if not now:
            return []
        lines = [*self._now(now)]
        if later:
            lines += self._ahead(later, addressed=[*now.values()])
        lines.append((Words(how_to_roll(self.style.roller, self.style.dialect)),))
        return [*map(Line, lines)]

    def addressed(self, dice: Sequence[Die]) -> set[str]:
        return {die.fighter for die in dice if die.fighter in self.names}

    def _now(self, groups: Mapping[Wanted, list[str]]) -> Iterator[Inlines]:
        """A crowd is asked once, and not line after line in the same words."""
        if len(groups) <= MOST_REQUESTS:
            template = _("%(names)s, please roll %(dice)s.")
        else:
            template = _LISTED
            yield fill(_("Please roll these:"))
        yield from (self._asked(template, *group) for group in groups.items())

    def _ahead(
        self, groups: Mapping[Wanted, list[str]], addressed: list[list[str]]
    ) -> Iterator[Inlines]:
        """The names are not said twice when those just asked all have the same to add."""
        if len(groups) == 1 and [*groups.values()] == addressed:
            template = _("To save a day, add %(dice)s in the same post.")
            yield self._asked(template, next(iter(groups)), addressed[0])
            return
        yield fill(_("To save a day, roll these in the same post:"))
        yield from (self._asked(_LISTED, *group) for group in groups.items())

    def _asked(self, template: str, wanted: Wanted, fighters: Sequence[str]) -> Inlines:
        dice = listed(Words(self._order(*kind, count)) for kind, count in wanted)
        if len(fighters) > 1:
            dice = fill(_("%(dice)s each"), dice=dice)
        return fill(template, names=listed(self.names[each] for each in fighters), dice=dice)

    def _order(self, purpose: str, sides: int, count: int) -> str:
        reason = in_a_sentence(str(self.purposes[purpose]), accusative=is_russian())
        style = self.style
        return roll_order(style.roller, style.dialect, count=count, sides=sides, reason=reason)

    def _grouped(self, dice: Sequence[Die]) -> dict[Wanted, list[str]]:
        """Those who roll the same dice are asked together."""
        counts: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
        for die in dice:
            counts[die.fighter][die.purpose, die.sides] += 1
        groups: dict[Wanted, list[str]] = defaultdict(list)
        for fighter in filter(counts.__contains__, self.names):
            groups[tuple(counts[fighter].items())].append(fighter)
        return groups
