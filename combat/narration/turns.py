"""Whose turn it is among the wordings of each outcome, through one round."""

from collections.abc import Sequence
from zlib import crc32

from combat.rules.story import LastUsed
from forums.wordings.filling import Sentence, Values, next_filled

OF_A_FIGHTER = "@"  # begins the keys that last for only one round


class Turns:
    def __init__(self, last_used: LastUsed, seed: str) -> None:
        self.before, self.seed = last_used, seed
        self.used = {key: at for key, at in last_used.items() if not key.startswith(OF_A_FIGHTER)}

    def next(self, key: str, wordings: Sequence[str], values: Values, *, actor: str) -> Sentence:
        """Empty if none of them suits the names."""
        last = self.used.get(key, crc32(f"{self.seed}{key}".encode()))
        if (chosen := next_filled(wordings, values, last)) is None:
            return ()
        # Three fighters going through three wordings would each get the same one every round.
        own = f"{OF_A_FIGHTER}{actor} {key}"
        if chosen[0] == self.before.get(own):
            further = next_filled(wordings, values, chosen[0])
            chosen = further if further and further[0] != last else chosen
        self.used[key] = self.used[own] = chosen[0]
        return chosen[1]
