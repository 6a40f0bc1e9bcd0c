"""Names as a sentence needs them: with a gender, a short form and Russian cases."""

from forums.names.grammar import CASES, Case, Gender
from forums.names.name import NO_NAMES, Corrections, Name, Names

__all__ = ["CASES", "NO_NAMES", "Case", "Corrections", "Gender", "Name", "Names"]
