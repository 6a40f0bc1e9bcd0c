"""Match the rolls of a paste to the dice that a round is waiting for. Ask; never guess."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import islice

from forums.dice.cleaning import words_of
from forums.dice.owners import Fighter, nick_key
from forums.dice.paste import shortened
from forums.dice.pieces import Piece, pieces_of
from forums.dice.reading import PastedRoll, Reading, about, describe
from forums.dice.slots import Slot
from forums.phrases import gettext as _

__all__ = ["Assignment", "Fighter", "MatchedRolls", "Question", "Slot", "match_rolls", "nick_key"]

MOST_FACES = 500

Place = tuple[Slot, ...]  # one slot for a face, or several for a sum


@dataclass(frozen=True, kw_only=True)
class Line:
    """What the GM needs to give a face or a sum to another die, or to leave it out."""

    key: str = ""  # unique in the proposal, and the same whatever else is pasted
    alternatives: tuple[tuple[str, ...], ...] = ()  # anybody's slots that it fits, likeliest first
    stranger: str = ""  # the author's nick, if it matches no fighter


@dataclass(frozen=True)
class Assignment(Line):
    """A face for one slot, or a sum for several."""

    roll: PastedRoll
    value: int
    slots: tuple[str, ...]


@dataclass(frozen=True)
class Question(Line):
    """The GM picks one of the options, or none. Several questions may offer the same slot."""

    roll: PastedRoll
    value: int
    text: str
    options: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class MatchedRolls:
    assignments: tuple[Assignment, ...]
    questions: tuple[Question, ...]
    warnings: tuple[str, ...]  # the reading's own come first
    left_over: tuple[Question, ...] = ()  # with no options: left out unless the GM says otherwise


def match_rolls(
    reading: Reading,
    *,
    fighters: Sequence[Fighter],
    slots: Sequence[Slot],
    used: Collection[str] = (),
    closed_words: Collection[str] = (),
    synonyms: Mapping[str, str] | None = None,  # a purpose's name -> other words for it
    filled: Mapping[Slot, int] | None = None,
) -> MatchedRolls:
    """`slots` come in the order that the round will use them; `used` holds posts' digests.

    `closed_words` name the purposes that have no open slot, so that a second roll for reaction is
    left over and not taken for an unlabelled one. `filled` are the dice that have a face already,
    which a roll replaces only if the GM says so.
    """
    filled = filled or {}
    rolls = [*reading.rolls, *reading.doubtful]
    warnings = [*reading.warnings, *(_used_warning(r) for r in rolls if r.post.digest in used)]
    rolls = nsmallest(MOST_FACES + 1, rolls, key=lambda roll: (roll.post.number, roll.place))
    pieces = list(
        islice(
            pieces_of(rolls, fighters, [*slots, *filled], used, closed_words, synonyms or {}),
            MOST_FACES + 1,
        )
    )
    if len(pieces) > MOST_FACES:
        warnings.append(_("Only the first %(limit)s dice were matched.") % {"limit": MOST_FACES})
        pieces.pop()

    pieces = [_fitted(piece, slots) for piece in pieces]
    given, asks = _place(pieces, slots)
    taken = {slot for place in given.values() for slot in place}
    free = [slot for slot in slots if slot not in taken]
    assignments, questions, left_over = [], [], []
    for piece in pieces:
        options = [given[piece.key]] if piece.key in given else _options(piece, free)
        if not options and (options := _contradicted(piece, filled)):
            asks[piece.key] = _("That die already has another face. Replace it?")
        places = _likeliest_first(piece, [*slots, *filled], options, taken | filled.keys())
        line = vars(
            Line(key=piece.key, alternatives=(*map(_keys, places),), stranger=piece.claim.stranger)
        )
        if piece.key in given:
            assignments.append(Assignment(piece.roll, piece.value, _keys(options[0]), **line))
        elif options:
            offered = map(_keys, sorted(options, key=lambda option: not option[0].needed))
            questions.append(
                Question(piece.roll, piece.value, asks[piece.key], (*offered,), **line)
            )
            taken.update(places[0])  # so that the next question leads with another die
        elif places:
            why = piece.outranked or _not_placed(piece, free)
            left_over.append(Question(piece.roll, piece.value, why, (), **line))
        elif not piece.outranked:
            warnings.append(about(piece.roll, _not_placed(piece, free)))
    return MatchedRolls((*assignments,), (*questions,), shortened(warnings), (*left_over,))


def _fitted(piece: Piece, slots: Sequence[Slot]) -> Piece:
    """Hold the label against the round: «атака» beside a d6 does not make it a d100."""
    purposes = piece.purposes
    fitting = {place[0].words for place in _options(piece, slots)}
    if len(piece.aim.named) > 1 and len(fitting) > 1:
        return replace(piece, ask=piece.ask or _("Which die is this?"))
    is_wanted = any(piece.may_own(slot) and slot.words in purposes for slot in slots)
    if is_wanted and not fitting and piece.roll.sides and piece.roll.faces:
        bare = replace(piece, aim=replace(piece.aim, named=()))
        if _options(bare, slots):
            return replace(bare, ask=piece.ask or _("Which die is this?"))
    return piece


def _place(pieces: list[Piece], slots: Sequence[Slot]) -> tuple[dict[str, Place], dict[str, str]]:
    """By the pieces' keys: where the certain ones go, and what to ask about the others."""
    free = list(slots)
    given: dict[str, Place] = {}
    asks: dict[str, str] = {}
    unsure: list[Piece] = []
    # Labelled rolls go first, so that the others fill only what is left.
    for piece in sorted(pieces, key=lambda piece: not piece.purposes):
        options = [] if piece.ask else _options(piece, free)
        ask = piece.ask or (_unclear(piece, options, slots, free, unsure) if options else "")
        if options and not piece.purposes and _is_one_of_too_many(piece, pieces, slots):
            ask = _("The post has more dice than the round needs. Which one counts?")
        if options and not ask:
            given[piece.key] = options[0]
            free = [slot for slot in free if slot not in options[0]]
        else:
            asks[piece.key] = ask
            unsure += [piece] if options else []
    return given, asks


def _contradicted(piece: Piece, filled: Mapping[Slot, int]) -> list[Place]:
    """The filled dice that this may be the roll for, unless one of them already shows it."""
    places = _options(piece, list(filled))
    return [] if any(filled[place[0]] == piece.value for place in places) else places


def _own_slots(piece: Piece, slots: Sequence[Slot]) -> list[Slot]:
    purposes = piece.purposes
    return [s for s in slots if piece.may_own(s) and (not purposes or s.words in purposes)]


def _options(piece: Piece, free: Sequence[Slot]) -> list[Place]:
    return [] if piece.outranked else piece.places(_own_slots(piece, free))


def _unclear(
    piece: Piece, options: list[Place], slots: Sequence[Slot], free: list[Slot], unsure: list[Piece]
) -> str:
    """Unlabelled faces go in order. Once one of them is in doubt, the order proves nothing."""
    roll = piece.roll
    if not roll.faces and not (roll.sides and roll.count):
        return _("Which dice is this the sum of?")
    if roll.faces and roll.sides is None and options[0][0] != _own_slots(piece, free)[0]:
        return _("Which die is this?")
    if piece.purposes:
        return ""
    hinted = piece.aim.hinted
    sizes = {slot.sides for slot in _own_slots(piece, slots) if slot.words in hinted}
    chosen = options[0][0]
    is_against_hint = hinted and chosen.words not in hinted and (chosen.sides in sizes or not sizes)
    is_after_gap = not roll.is_in_order and len(options) > 1
    if is_against_hint or is_after_gap or any(_are_alike(piece, other) for other in unsure):
        return _("Which die is this?")
    return ""


def _are_alike(piece: Piece, other: Piece) -> bool:
    """Whether only their order tells two pieces apart."""
    return (
        other.roll.post is piece.roll.post
        and other.claim.fighters == piece.claim.fighters
        and (other.roll.sides, bool(other.roll.faces)) == (piece.roll.sides, bool(piece.roll.faces))
        and not (piece.purposes or other.purposes)
    )


def _is_one_of_too_many(piece: Piece, pieces: list[Piece], slots: Sequence[Slot]) -> bool:
    """Of too many bare dice the first ones count, but only if they are a full and even row."""
    wanted = len(_options(piece, slots) if piece.roll.sides else _own_slots(piece, slots))
    rolls = [p.roll for p in pieces if not (p.ask or p.outranked) and _are_alike(piece, p)]
    first, *others = rolls[:wanted]
    is_row = others and all(
        roll is first or (roll.reason == first.reason and not words_of(roll.after + roll.lead))
        for roll in others
    )
    return len(rolls) > wanted and not (is_row and not first.after)


def _likeliest_first(
    piece: Piece, slots: Sequence[Slot], options: list[Place], taken: set[Slot]
) -> list[Place]:
    offered, purposes = set(options), piece.purposes or piece.aim.hinted
    fighters = {slot.fighter: None for slot in slots}
    turn = {fighter: number for number, fighter in enumerate(fighters)}

    def rank(place: Place) -> tuple[int, ...]:
        slot = place[0]
        return (
            place not in offered,
            not piece.may_own(slot),
            slot.fighter in piece.claim.unlikely,
            slot.words not in purposes,
            slot in taken,
            turn[slot.fighter],
            not slot.needed,
        )

    return sorted(piece.places(slots), key=rank)


def _keys(place: Place) -> tuple[str, ...]:
    return tuple(slot.key for slot in place)


def _used_warning(roll: PastedRoll) -> str:
    if roll.post.distinctive:
        return about(roll, _("This post was already used in this fight."))
    warning = _("The same short text was pasted before. Make sure that this is a new roll.")
    return about(roll, warning)


def _not_placed(piece: Piece, free: list[Slot]) -> str:
    roll, own = piece.roll, _own_slots(piece, free)
    shown = replace(roll, faces=(piece.value,), count=None) if roll.faces else roll
    wanted = dict.fromkeys(f"d{slot.sides}" for slot in own if slot.needed or piece.purposes)
    if not roll.faces and any(roll.sides in {None, s.sides} and not s.sum_group for s in own):
        reason = _(
            "“%(roll)s” is only a sum, and the round needs each face. "
            "Paste the source of the post, or type the faces."
        )
    elif wanted:
        reason = _("“%(roll)s” is the wrong die: the round needs %(dice)s.")
    else:
        reason = _("“%(roll)s” is left over: the round has no place for it.")
    return reason % {"roll": describe(shown), "dice": ", ".join(wanted)}
