"""Match the rolls of a paste to the dice that a round is waiting for. Ask; never guess."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from forums.dice.owners import Fighter, Owners
from forums.dice.paste import shortened
from forums.dice.reading import Reading, Roll, describe
from forums.dice.slots import Purpose, Purposes, Slot, places_for
from forums.phrases import gettext as _

__all__ = ["Assignment", "Fighter", "Proposal", "Question", "Slot", "match_rolls"]

MOST_FACES = 500


@dataclass(frozen=True)
class Assignment:
    """A face for one slot, or a sum for several."""

    roll: Roll
    value: int
    slots: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """The GM picks one of the options, or none. Several questions may offer the same slot."""

    roll: Roll
    value: int
    text: str
    options: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Proposal:
    assignments: tuple[Assignment, ...]
    questions: tuple[Question, ...]
    warnings: tuple[str, ...]  # the reading's own come first


@dataclass(frozen=True)
class _Piece:
    """One face of a roll, or its sum."""

    place: int
    roll: Roll
    value: int
    fighters: frozenset[str]
    purposes: frozenset[Purpose]  # those that its label allows; none when it has no label
    ask: str = ""


def match_rolls(
    reading: Reading,
    *,
    fighters: Sequence[Fighter],
    slots: Sequence[Slot],
    used: Collection[str] = (),
    closed_words: Collection[str] = (),
) -> Proposal:
    """`slots` come in the order that the round will use them; `used` holds posts' digests.

    `closed_words` name the purposes that have no open slot, so that a second roll for reaction is
    left over and not taken for an unlabelled one.
    """
    warnings = list(reading.warnings)
    rolls = [*reading.rolls, *reading.doubtful]
    warnings += [_used_warning(roll) for roll in rolls if roll.post.digest in used]
    purposes = Purposes({slot.words for slot in slots} | {(word,) for word in closed_words})
    pieces = list(islice(_pieces(rolls, Owners(fighters), slots, purposes, used), MOST_FACES + 1))
    if len(pieces) > MOST_FACES:
        warnings.append(_("Only the first %(limit)s dice were matched.") % {"limit": MOST_FACES})
        pieces.pop()

    free = list(slots)
    assigned: dict[int, Assignment] = {}
    unplaced: list[_Piece] = []
    # Labelled rolls go first, so that the others fill only what is left.
    for piece in sorted(pieces, key=lambda piece: not piece.purposes):
        options = [] if piece.ask else _options(piece, free)
        piece = replace(piece, ask=piece.ask or _unclear(piece, options, free, unplaced))
        if options and not piece.ask:
            assigned[piece.place] = Assignment(piece.roll, piece.value, _keys(options[0]))
            free = [slot for slot in free if slot.key not in assigned[piece.place].slots]
        else:
            unplaced.append(piece)

    questions = []
    for piece in sorted(unplaced, key=lambda piece: piece.place):
        options = sorted(_options(piece, free), key=lambda option: not option[0].needed)
        if options:
            questions.append(Question(piece.roll, piece.value, piece.ask, (*map(_keys, options),)))
        else:
            warnings.append(_not_placed(piece, free))
    assignments = tuple(assigned[place] for place in sorted(assigned))
    return Proposal(assignments, tuple(questions), shortened(warnings))


def _pieces(
    rolls: list[Roll],
    owners: Owners,
    slots: Sequence[Slot],
    purposes: Purposes,
    used: Collection[str],
) -> Iterator[_Piece]:
    waiting = {slot.fighter for slot in slots}
    place = 0
    for roll, candidates in zip(rolls, owners.of_each(rolls, waiting), strict=True):
        mentions = purposes.named_by(roll)
        ask = roll.doubt
        if roll.post.digest in used and roll.post.distinctive:
            ask = _("This post was already used. Count its roll again?")
        elif len(candidates) != 1:
            ask = ask or _("Whose roll is this?")
        values = roll.faces or (roll.total or 0,)
        for index, value in enumerate(values):
            # "Reaction and agility" over two faces names them in order.
            meant = [mentions[index]] if len(mentions) == len(values) else mentions
            allowed = frozenset(words for mention in meant for words in mention)
            piece = _Piece(place, roll, value, frozenset(candidates or waiting), allowed, ask)
            fitting = {option[0].words for option in _options(piece, slots)} if meant[1:] else set()
            if len(fitting) > 1:
                piece = replace(piece, ask=ask or _("Which die is this?"))
            yield piece
            place += 1


def _own_slots(piece: _Piece, slots: Sequence[Slot]) -> list[Slot]:
    return [
        slot
        for slot in slots
        if slot.fighter in piece.fighters and (not piece.purposes or slot.words in piece.purposes)
    ]


def _options(piece: _Piece, free: Sequence[Slot]) -> list[tuple[Slot, ...]]:
    return places_for(piece.roll, piece.value, _own_slots(piece, free))


def _unclear(
    piece: _Piece, options: list[tuple[Slot, ...]], free: list[Slot], unplaced: list[_Piece]
) -> str:
    """Faces of an unnamed die go in order. Once one does not fit, the order proves nothing."""
    roll = piece.roll
    if not options:
        return ""
    if roll.faces and roll.sides is None:
        is_next = options[0][0] == _own_slots(piece, free)[0]
        if not is_next or (unplaced and unplaced[-1].roll is roll):
            return _("Which die is this?")
    if not roll.faces and not (roll.sides and roll.count):
        return _("Which dice is this the sum of?")
    return ""


def _keys(option: tuple[Slot, ...]) -> tuple[str, ...]:
    return tuple(slot.key for slot in option)


def _used_warning(roll: Roll) -> str:
    if roll.post.distinctive:
        warning = _("This post was already used in this fight.")
    else:
        warning = _("The same short text was pasted before. Make sure that this is a new roll.")
    return f"{roll.author}: {warning}" if roll.author else warning


def _not_placed(piece: _Piece, free: list[Slot]) -> str:
    roll, own = piece.roll, _own_slots(piece, free)
    shown = replace(roll, faces=(piece.value,), count=None) if roll.faces else roll
    wanted = dict.fromkeys(f"d{slot.sides}" for slot in own if slot.needed or piece.purposes)
    values = {"roll": describe(shown), "dice": ", ".join(wanted)}
    if not roll.faces and any(roll.sides in {None, s.sides} and not s.sum_group for s in own):
        warning = _(
            "“%(roll)s” is only a sum, and the round needs each face. "
            "Paste the source of the post, or type the faces."
        )
    elif wanted:
        warning = _("“%(roll)s” is the wrong die: the round needs %(dice)s.")
    else:
        warning = _("“%(roll)s” is left over: the round has no place for it.")
    return f"{roll.author}: {warning % values}" if roll.author else warning % values
