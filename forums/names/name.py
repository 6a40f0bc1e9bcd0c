import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from forums.names.grammar import CASES, Case, Gender
from forums.names.phrases import declined
from forums.records import Label, Record, Remark
from forums.text import search_key

Corrections = Mapping[Label, Mapping[Case, Remark]]
_NUMBERED = re.compile(r"(.+) (\d+)")


@dataclass(frozen=True)
class Name(Record):
    full: Label
    gender: Gender = ""
    short: Label = ""
    # The forms that differ from the proposed ones, under the spelling that they were given for.
    # So those of a former name are never used.
    corrected: Corrections = field(default_factory=dict, hash=False)

    @property
    def is_known(self) -> bool:
        """Whether a sentence may put the name in a case, or agree with it."""
        return bool(self.gender)

    def form(self, case: Case = "nom", *, short: bool = False) -> str:
        """A name that is not known stays in the nominative."""
        text = (short and self.short) or self.full
        if case == "nom" or not self.gender:
            return text
        own = self.corrected.get(text, {}).get(case)
        return own or declined(text, self.gender)[CASES.index(case)]

    def pick(self, masculine: str, feminine: str, neuter: str | None = None) -> str | None:
        """The word that agrees with the name, or None if there is none."""
        return {"m": masculine, "f": feminine, "n": neuter}.get(self.gender)

    @property
    def aliases(self) -> tuple[str, ...]:
        """What else players may write for it, which no stemmer would find."""
        corrected = (self.corrected.get(text, {}).values() for text in (self.full, self.short))
        return tuple(dict.fromkeys(form for forms in corrected for form in forms))

    def as_called(self, label: str) -> "Name":
        """The name of a fighter who entered under `label`, perhaps as one of several: Wolf 2."""
        if label == self.full:
            return self
        numbered = _NUMBERED.fullmatch(label)
        if not numbered or numbered[1] != self.full:
            return Name(label, self.gender)
        tail = f" {numbered[2]}"
        corrected = {
            text + tail: {case: form + tail for case, form in forms.items()}
            for text, forms in self.corrected.items()
        }
        return replace(
            self, full=label, short=self.short and self.short + tail, corrected=corrected
        )


@dataclass(frozen=True)
class Names:
    """A fight's names by fighter. It can be hashed, so that it can be part of a cache's key."""

    known: tuple[tuple[str, Name], ...] = ()

    @classmethod
    def among(cls, names: Mapping[str, Name]) -> "Names":
        """A short name that could mean two of the fighters is dropped."""
        spellings = Counter(
            key
            for name in names.values()
            for key in {search_key(name.full), search_key(name.short)}
        )
        distinct = (
            (
                fighter,
                replace(name, short="")
                if name.short and spellings[search_key(name.short)] > 1
                else name,
            )
            for fighter, name in names.items()
        )
        return cls(
            tuple((fighter, name) for fighter, name in distinct if name.gender or name.short)
        )

    def of(self, fighter: str, label: str) -> Name:
        """`label` is the spelling, for a fighter of whom nothing else is known."""
        return next((name for key, name in self.known if key == fighter), None) or Name(label)


NO_NAMES = Names()
