"""How one forum wants its posts: the engine, what its board allows, and the look."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from forums.dice.synonyms import synonyms_in
from forums.errors import Refusal
from forums.limits import MAX_NAME, MAX_NUMBER, MAX_REMARK
from forums.markup.dialects import DEFAULT_DIALECT, DIALECTS, FEATURE_TAGS, Dialect, Feature
from forums.phrases import gettext as _
from forums.records import Record

MIN_LIMIT = 500
MAX_LIMIT = 1_000_000
MAX_FRAME = 2_000
MAX_SYNONYMS = 4_000

Escaping: TypeAlias = Literal["invisible", "round", "wide"]
Layout: TypeAlias = Literal["compact", "detailed", "table"]


@dataclass(frozen=True, slots=True, kw_only=True)
class PostStyle(Record):
    dialect: str = DEFAULT_DIALECT
    switched_off: tuple[Feature, ...] = ()
    switched_on: tuple[Feature, ...] = ()
    limit: Annotated[int, Field(ge=MIN_LIMIT, le=MAX_LIMIT)] | None = None
    escaping: Escaping = "invisible"
    layout: Layout = "compact"
    plain: bool = False  # tell new rounds in the same bare words each time
    bars: bool = False
    colours: bool = False
    header: Annotated[str, Field(max_length=MAX_FRAME)] = ""
    footer: Annotated[str, Field(max_length=MAX_FRAME)] = ""
    headline: Annotated[str, Field(max_length=MAX_REMARK)] = ""
    roller: Annotated[str, Field(max_length=MAX_NAME)] = ""
    dice_key: Annotated[int, Field(ge=1, le=MAX_NUMBER)] | None = None
    synonyms: Annotated[str, Field(max_length=MAX_SYNONYMS)] = ""  # for reading players' posts
    # Whether a link may lead to a home network. It follows from the server, and is never stored.
    local_links: bool = False

    def __post_init__(self) -> None:
        synonyms_in(self.synonyms)
        if self.dialect not in DIALECTS:
            raise Refusal(
                _("%(found)s is not one of %(expected)s")
                % {"found": repr(self.dialect[:MAX_NAME]), "expected": ", ".join(DIALECTS)}
            )

    @property
    def engine(self) -> Dialect:
        return DIALECTS[self.dialect]

    @property
    def has_frame(self) -> bool:
        return bool(self.header or self.footer)

    @property
    def longest(self) -> int:
        return self.limit or self.engine.limit

    @property
    def features(self) -> frozenset[Feature]:
        add_ons = self.engine.add_ons.intersection(self.switched_on)
        return (self.engine.features | add_ons).difference(self.switched_off)

    @property
    def tags(self) -> frozenset[str]:
        """The tags that this board reads."""
        return _tags(self.features, self.engine.other_tags, markdown=self.engine.markdown)


@lru_cache(maxsize=64)
def _tags(features: frozenset[Feature], others: str, *, markdown: bool) -> frozenset[str]:
    # Markdown has signs of its own for these.
    tagged = features - {"rule", "spoiler", "table"} if markdown else features
    ours = (tag for feature in tagged for tag in FEATURE_TAGS.get(feature, ()))
    return frozenset((*ours, *others.split()))
