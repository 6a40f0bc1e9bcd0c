"""A sum by its terms: “14 + 2 (strength) = 16”."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest

from django.utils.translation import get_language

from combat.systems.custom import words
from combat.systems.custom.rules.events import Term, Worked
from combat.systems.custom.rules.syntax import Number
from forums.markup.tree import Filling, Inline, Inlines, Words, fill, joined
from forums.phrases import gettext as _

_SIGNS = str.maketrans("*-−", "×––")


def addition(worked: Worked) -> Inlines:
    return _addition(worked, get_language())


@lru_cache(maxsize=512)  # A fighter's rolls come out in few ways, and each is told several times.
def _addition(worked: Worked, language: str) -> Inlines:
    pieces: list[Filling] = []
    for term in worked.terms:
        if term.around:
            sign = ("– " if term.is_taken else "+ ") if pieces else "-" * term.is_taken
            pieces.append(joined("", [Words(sign), *_with_operands(term)]))
        else:
            _add(pieces, term, worked.label)
    if len(pieces) != 1 or worked.terms[0].around:
        pieces.append(Words(f"= {words.number(worked.total)}" if pieces else "0"))
    return _compact(joined(" ", pieces))


def _compact(content: Inlines) -> Inlines:
    """Signs and numbers run together, since a post is written piece by piece."""
    compact: list[Inline] = []
    for node in content:
        if isinstance(node, Words) and compact and isinstance(last := compact[-1], Words):
            compact[-1] = Words(last.text + node.text)
        else:
            compact.append(node)
    return tuple(compact)


def equation(worked: Worked) -> Inlines:
    if worked.label and worked.kind in {"from", "to"}:
        template = (
            _("“%(outcome)s” takes at least %(sum)s")
            if worked.kind == "from"
            else _("“%(outcome)s” takes at most %(sum)s")
        )
        return fill(template, outcome=worked.label, sum=addition(worked))
    if worked.kind in {"from", "to", "bound"}:
        return fill(_("threshold: %(sum)s"), sum=addition(worked))
    if not worked.label:
        return addition(worked) if worked.terms else ()
    return fill("%(label)s: %(sum)s", label=worked.label, sum=addition(worked))


def faces_of(worked: Worked) -> Inlines:
    terms = (each for term in worked.terms for each in (term, *term.operands))
    return joined(", ", (face for term in terms for face in (*term.faces, *term.lumps)))


def _add(pieces: list[Filling], term: Term, unsaid: str = "") -> None:
    for amount, note in _pieces(term):
        sign = "– " if amount < 0 or term.is_taken else "+ "
        number = Words(
            sign + words.number(-amount if amount < 0 else amount)
            if pieces
            else words.number(amount)
        )
        is_noted = note and note != unsaid
        pieces.append(
            fill("%(number)s (%(note)s)", number=number, note=note) if is_noted else number
        )


def _with_operands(term: Term) -> Iterator[Filling]:
    """“max(1; 7 (damage) – 2 (armour))”. Around the operands are only the language's own signs."""
    for text, operand in zip_longest(term.around, term.operands):
        yield Words(re.sub(r"\s+", " ", text).translate(_SIGNS))
        if operand:
            pieces: list[Filling] = []
            _add(pieces, operand)
            is_loose = len(pieces) > 1 or Fraction(operand.amount) < 0
            yield fill("(%(sum)s)" if is_loose else "%(sum)s", sum=joined(" ", pieces))


def _pieces(term: Term) -> Iterator[tuple[Number, str]]:
    """Bare dice are added one by one. Any others are listed beside what they came to."""
    amount = term.amount if isinstance(term.amount, int) else Fraction(term.amount)
    faces = (*term.faces, *term.lumps)
    is_their_sum = sum(faces) == abs(amount)
    if faces and is_their_sum and not term.label:
        yield from ((-face if amount < 0 else face, "") for face in faces)
    elif not faces or (is_their_sum and len(faces) == 1):
        yield amount, term.label
    else:
        yield amount, ": ".join(filter(None, (term.label, ", ".join(map(str, faces)))))
