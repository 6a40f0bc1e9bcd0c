"""Putting names and values into a wording. Nothing is evaluated, and all of it stays text."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from forums.names import Name
from forums.wordings.placeholders import PEOPLE, Placeholder, parsed


class Piece(NamedTuple):
    text: str
    person: str = ""  # the place, if the text is somebody's name


Sentence: TypeAlias = tuple[Piece, ...]
Values: TypeAlias = Mapping[str, Name | str]

# An empty value leaves a mark, and takes with it the brackets or the sign that led up to it.
_GAP = "\0"
_IN_BRACKETS = re.compile(r"[(«“]\0[)»”]")
_AFTER_A_SIGN = re.compile(r"\s*[:,;—][\s\0]*\0(?=[.,;:!?)]|\s\(|$)|\s*\0")
_FIRST_LETTER = re.compile(r"^[«“]?\w")
_ENDS = re.compile(r"[.!?…][»”\")]?$")


def filled(wording: str, values: Values) -> Sentence | None:
    """None if it needs a person who is not there, or a case or gender that nobody has given."""
    pieces = [Piece("")]
    for part in parsed(wording):
        piece = Piece(part) if isinstance(part, str) else _value(part, values)
        if piece is None:
            return None
        if piece.person:
            pieces += piece, Piece("")
        else:
            pieces[-1] = Piece(pieces[-1].text + piece.text)
    return _as_sentence(pieces)


def next_filled(wordings: Sequence[str], values: Values, after: int) -> tuple[int, Sentence] | None:
    """The first that can be filled after the one at position `after`, going round."""
    for step in range(1, len(wordings) + 1):
        position = (after + step) % len(wordings)
        if sentence := filled(wordings[position], values):
            return position, sentence
    return None


def text_of(sentence: Sentence) -> str:
    return "".join(piece.text for piece in sentence)


def _value(placeholder: Placeholder, values: Values) -> Piece | None:
    value = values.get(placeholder.place, "")
    if isinstance(value, str):
        return None if placeholder.place in PEOPLE else Piece(value or _GAP)
    if placeholder.agreeing:
        word = value.pick(*placeholder.agreeing)
        return None if word is None else Piece(word)
    if placeholder.case != "nom" and not value.is_known:
        return None
    return Piece(value.form(placeholder.case, short=True), placeholder.place)


def _as_sentence(pieces: list[Piece]) -> Sentence:
    """The first and the last piece are text, though they may be empty."""
    pieces = [it if it.person else Piece(_without_gaps(it.text)) for it in pieces]
    pieces[0] = Piece(_FIRST_LETTER.sub(lambda found: found[0].upper(), pieces[0].text.lstrip()))
    whole = text_of(tuple(pieces)).rstrip()
    if whole and not _ENDS.search(whole):
        pieces[-1] = Piece(pieces[-1].text.rstrip() + ".")
    return tuple(piece for piece in pieces if piece.text)


def _without_gaps(text: str) -> str:
    return _AFTER_A_SIGN.sub("", _IN_BRACKETS.sub(_GAP, text)) if _GAP in text else text
