"""A fighter's sheet in a defined system."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import ConfigDict, Field, PlainSerializer, PlainValidator

from characters.rules.fighter import BaseSheet
from combat.systems.custom.rules.definition import Whole
from combat.systems.custom.rules.limits import MAX_OPTIONS, MAX_WHOLE
from combat.systems.custom.rules.ruleset import Ruleset, RulesetVocabulary
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.records import Name, Record


def _entry(given: Any) -> int | str | tuple[str, ...]:
    if isinstance(given, str) or (type(given) is int and abs(given) <= MAX_WHOLE):
        return given
    is_list = isinstance(given, list) and len(given) <= MAX_OPTIONS
    if is_list and all(isinstance(each, str) for each in given):
        return tuple(given)
    cause = _("expected a whole number up to %(limit)s, an option or a list of options")
    raise Refusal(cause % {"limit": MAX_WHOLE})


# A number, an option's name, or the names of many.
Entry: TypeAlias = Annotated[
    int | str | tuple[str, ...], PlainValidator(_entry), PlainSerializer(lambda entry: entry)
]


@dataclass(frozen=True, kw_only=True)
class HouseRules(Record):
    """There are none: the forum changes the system itself."""


@dataclass(frozen=True, kw_only=True)
class Sheet(BaseSheet):
    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(extra="forbid", serialize_by_alias=True)

    # Stats and choices by name. One that is not here has its default.
    written: Annotated[Mapping[Name, Entry], Field(alias="sheet")] = field(
        default_factory=dict, hash=False
    )
    start: Mapping[Name, Whole] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.moves:
            raise Refusal(_("In a forum's own system, a special move is one of its actions."))

    @property
    def ruleset(self) -> Ruleset:
        assert isinstance(self.vocabulary, RulesetVocabulary)
        return self.vocabulary.ruleset
