"""A sum by its terms: “14 + 2 (strength) = 16”."""

from collections.abc import Iterator
from fractions import Fraction

from combat.systems.custom import words
from combat.systems.custom.rules.events import Term, Worked
from combat.systems.custom.rules.syntax import Number
from forums.markup.tree import Filling, Inlines, Words, fill, joined


def addition(worked: Worked) -> Inlines:
    pieces: list[Filling] = []
    for term, amount, note in ((each, *piece) for each in worked.terms for piece in _pieces(each)):
        sign = "– " if amount < 0 or term.is_minus_zero else "+ "
        number = Words(sign + words.number(abs(amount)) if pieces else words.number(amount))
        is_noted = note and note != worked.label
        pieces.append(
            fill("%(number)s (%(note)s)", number=number, note=note) if is_noted else number
        )
    if len(pieces) != 1:
        pieces.append(Words(f"= {words.number(worked.total)}" if pieces else "0"))
    return joined(" ", pieces)


def equation(worked: Worked) -> Inlines:
    """With its label, unless the terms repeat that."""
    if len(worked.terms) > 1 and any(
        each.label in worked.label for each in worked.terms if each.label
    ):
        return addition(worked)
    return fill("%(label)s: %(sum)s", label=worked.label, sum=addition(worked))


def faces_of(worked: Worked) -> Inlines:
    faces = (face for term in worked.terms for face in (*term.faces, *term.lumps))
    return joined(", ", faces)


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
