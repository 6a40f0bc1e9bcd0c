"""A system's outcomes, and the wordings that come with each."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from combat.narration.teller import BaseTeller
from forums.wordings.placeholders import places_in

SHARED = Path(__file__).parent


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Something that can happen in a round, and gets a sentence."""

    key: str
    group: str
    title: str
    wordings: tuple[str, ...]
    places: frozenset[str]
    sample: Mapping[str, str]  # values for the places, besides the two names
    like: str = ""  # if it has no wordings of its own: the outcome whose wordings it borrows


class Named(NamedTuple):
    """An outcome that a forum's own rules have named."""

    key: str
    action: str
    word: str
    like: str


@dataclass(frozen=True, kw_only=True)
class Voice:
    teller: type[BaseTeller[Any]]
    folder: Path  # which holds `wordings.en.toml` and `wordings.ru.toml`
    named: tuple[Named, ...] = ()

    def stock(self, language: str) -> Mapping[str, Outcome]:
        return _stock(self.folder, language)

    def named_outcomes(self, language: str) -> list[Outcome]:
        return [_named(each, self.stock(language)[each.like]) for each in self.named]


@cache
def _stock(folder: Path, language: str) -> Mapping[str, Outcome]:
    own, shared = (
        tomllib.loads((each / f"wordings.{language}.toml").read_text("utf-8"))
        for each in (folder, SHARED)
    )
    sample = shared["sample"] | own["sample"]
    tables = [
        *((own["group"], key, table) for key, table in own["outcomes"].items()),
        *((shared["group"], key, shared["outcomes"][key]) for key in own["shared"]),
    ]
    return {
        key: Outcome(
            key=key,
            group=group,
            title=table["title"],
            wordings=tuple(table["wordings"]),
            places=frozenset().union(*map(places_in, table["wordings"])),
            sample=sample | table.get("sample", {}),
        )
        for group, key, table in tables
    }


def _named(named: Named, like: Outcome) -> Outcome:
    own = {"action": named.action, "outcome": named.word}
    return Outcome(
        key=named.key,
        group=named.action,
        title=named.word or named.action,
        wordings=(),
        places=like.places | {place for place, value in own.items() if value},
        sample={**like.sample, **own},
        like=like.key,
    )
