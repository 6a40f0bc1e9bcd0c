from typing import Literal, TypeAlias

Gender: TypeAlias = Literal["", "m", "f", "n"]  # empty when nobody has said
Case: TypeAlias = Literal["nom", "gen", "dat", "acc", "ins", "pre"]
# Those that a name changes for, in the order in which its forms are always listed.
CASES: tuple[Case, ...] = ("gen", "dat", "acc", "ins", "pre")
Forms: TypeAlias = tuple[str, ...]  # one for each of `CASES`
