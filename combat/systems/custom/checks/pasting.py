"""From players' pasted posts to the dice of a check, for the GM to confirm."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from characters.models import Character
from combat.drafting.pasting import LEFT_OUT, MOST_PASSES, Found, Line, Pick, caption_of, lines_of
from combat.models import Attempt, Participant
from combat.rules.dice import Die
from combat.systems.custom.checks.dice import field_of, label_of
from combat.systems.custom.checks.playing import Play
from forums.dice.matching import Assignment, Fighter, Slot, match_rolls
from forums.dice.reading import Reading, describe

REMEMBERED_ATTEMPTS = 500  # whose pasted posts are known if they come again
MOST_OPTIONS = 60  # for one line, the likeliest


class CheckPaste:
    """`chosen` has the GM's answers by the lines' keys. `plays` tries the check on some dice."""

    def __init__(
        self,
        reading: Reading,
        characters: Sequence[Character],
        chosen: Mapping[str, str],
        plays: Callable[[Sequence[Pick]], Sequence[Play]],
    ) -> None:
        self.reading, self.chosen = reading, chosen
        self._names = {each.public_id: each.name for each in characters}
        self._used, fighters = _used_posts(characters), _fighters(characters)
        self._dice: dict[str, Die] = {}
        self._slots: dict[str, Slot] = {}
        self._lines: list[Line] = []
        # What one stage rolls decides which dice the next one wants.
        for _pass in range(MOST_PASSES):
            if not self._widen(plays(self.picks)):
                break
            slots = [*self._slots.values()]
            found = match_rolls(reading, fighters=fighters, slots=slots, used=self._used)
            self._lines = lines_of(found)

    @property
    def picks(self) -> list[Pick]:
        picks = (self._offers(line).get(self._answer(line)) for line in self._lines)
        return [pick for pick in picks if pick]

    @property
    def obstacle(self) -> str:
        if not all(map(self._answer, self._lines)):
            return _("Choose a die for each roll that is asked about, or leave it out.")
        dice = [die for pick in self.picks for die in pick.dice]
        if len(set(dice)) < len(dice):
            return _("Two rolls are chosen for the same die. Leave one of them out.")
        return ""

    @property
    def found(self) -> list[Found]:
        return [*map(self._found, self._lines)]

    @property
    def warnings(self) -> list[str]:
        return [*dict.fromkeys([*self.reading.warnings, *self._remarks()])]

    def _remarks(self) -> Iterator[str]:
        placed = {id(line.roll) for line in self._lines}
        for roll in self.reading.rolls:
            told = {"roll": " · ".join(filter(None, (roll.author, describe(roll))))}
            if roll.post.digest in self._used:
                yield _("“%(roll)s” was pasted into a check before. Is it a new roll?") % told
            elif id(roll) not in placed:
                yield _("“%(roll)s” fits no die of this check.") % told

    def _widen(self, plays: Sequence[Play]) -> bool:
        before = len(self._slots)
        for play in plays:
            needed = {die for hand in play.needs for die in hand}
            for die in play.wanted:
                if not play.dice.typed(die) and (key := field_of(die)) not in self._slots:
                    self._dice[key] = die
                    words = (die.purpose,)
                    self._slots[key] = Slot(
                        key, die.fighter, die.sides, words, die in needed, die.purpose
                    )
        return len(self._slots) > before

    def _pick(self, line: Line, slots: Sequence[str]) -> Pick:
        return Pick(line.value, tuple(self._dice[key] for key in slots), line.roll.post.digest)

    def _offers(self, line: Line) -> dict[str, Pick]:
        picks = (self._pick(line, slots) for slots in line.alternatives[:MOST_OPTIONS])
        return {str(pick): pick for pick in picks}

    def _answer(self, line: Line) -> str:
        """One of its offers, `LEFT_OUT`, or empty while the GM has yet to say."""
        if self.chosen.get(line.key) in {*self._offers(line), LEFT_OUT}:
            return self.chosen[line.key]
        if isinstance(line, Assignment):
            return str(self._pick(line, line.slots))
        return "" if line.options else LEFT_OUT

    def _found(self, line: Line) -> Found:
        roll, answer, offers = line.roll, self._answer(line), self._offers(line)
        return Found(
            key=line.key,
            roll=caption_of(line),
            value=line.value,
            sides=roll.sides if roll.faces else None,
            options={word: self._label(pick) for word, pick in offers.items()},
            chosen=answer,
            question="" if answer else _("Which die is this?"),
        )

    def _label(self, pick: Pick) -> str:
        first = pick.dice[0]
        return f"{self._names[first.fighter]}: {label_of(first)}"


def _used_posts(characters: Sequence[Character]) -> set[str]:
    attempts = Attempt.objects.standing().filter(character__in=characters).order_by("-pk")
    return set().union(*attempts.values_list("pasted_posts", flat=True)[:REMEMBERED_ATTEMPTS])


def _fighters(characters: Sequence[Character]) -> list[Fighter]:
    """With the nicks that the GM has matched to them in fights."""
    nicks: defaultdict[int | None, list[str]] = defaultdict(list)
    places = Participant.objects.filter(character__in=characters)
    for character, known in places.values_list("character", "nicks"):
        nicks[character] += known
    return [Fighter(it.public_id, it.name, it.player_name, (*nicks[it.pk],)) for it in characters]
