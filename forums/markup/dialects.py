"""What each forum engine understands, as data."""

import html
import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from forums.markup import grammars
from forums.phrases import Phrase, gettext_lazy

# What our posts may use. Each can be switched off, and the post then does without it.
Feature: TypeAlias = Literal[
    "bold",
    "italic",
    "colour",
    "link",
    "image",
    "rule",
    "quote",
    "spoiler",
    "spoiler_title",
    "table",
    "folded_table",
    "symbols",
]

BASICS: frozenset[Feature] = frozenset(
    {"bold", "italic", "colour", "link", "image", "quote", "symbols"}
)
RULE: frozenset[Feature] = frozenset({"rule"})
SPOILERS: frozenset[Feature] = frozenset({"spoiler", "spoiler_title"})
TABLES: frozenset[Feature] = frozenset({"table", "folded_table"})
EVERYTHING = BASICS | RULE | SPOILERS | TABLES

FEATURE_TAGS: dict[Feature, tuple[str, ...]] = {
    "bold": ("b",),
    "italic": ("i",),
    "colour": ("color",),
    "link": ("url",),
    "image": ("img",),
    "rule": ("hr",),
    "quote": ("quote",),
    "spoiler": ("spoiler",),
    "table": ("table", "tr", "td"),
}

_IMAGE = re.compile(r"\[/img\]", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Dialect:
    name: Phrase
    features: frozenset[Feature]  # on a stock board
    add_ons: frozenset[Feature] = frozenset()  # on some boards; off until the GM ticks them
    other_tags: str = ""  # those that a GM may also type, for the preview
    confirmed: bool = False  # seen on the engine's own parser
    grammar: grammars.Grammar | None = None  # without one, the GM's tags are only paired
    markdown: bool = False
    title_quote: str = '"'
    table_options: str = ""
    header_cells: bool = False
    rule: str = "[hr]"
    normal_size: int = 12
    limit: int = 10_000  # a cautious guess where the engine's own is not known
    encoding: str = ""  # set where the limit is in bytes
    newline: str = "\r\n"  # as a browser sends it, unless the engine is known to shorten it
    counts_as_html: bool = False  # the length is taken after `"` has become `&quot;`
    most_images: int | None = None
    smiley: re.Pattern[str] | None = None  # set where smilies count as images

    def length(self, source: str) -> int:
        sent = source.replace("\n", self.newline)
        if self.counts_as_html:
            sent = html.escape(sent, quote=False).replace('"', "&quot;")
        return len(sent.encode(self.encoding, "xmlcharrefreplace") if self.encoding else sent)

    def images(self, source: str) -> int:
        return len(_IMAGE.findall(source)) + self.smilies(source) if self.most_images else 0

    def smilies(self, source: str) -> int:
        return len(self.smiley.findall(source)) if self.smiley else 0


DEFAULT_DIALECT = "mybb-ru"

DIALECTS = {
    "mybb-ru": Dialect(
        name="mybb.ru, rusff.me, rolka.me",
        features=EVERYTHING - {"symbols"},
        add_ons=frozenset({"symbols"}),
        other_tags="u s sup sub mark font size align media ul * code abbr hide block html you add",
        limit=65_535,
        encoding="cp1251",
    ),
    "phpbb": Dialect(
        name="phpBB",
        features=BASICS,
        add_ons=SPOILERS | RULE,
        other_tags="u size list * code email",
        confirmed=True,
        grammar=grammars.PHPBB,
        title_quote="",
        normal_size=100,
        limit=60_000,
        newline="\n",
        counts_as_html=True,
    ),
    "mybb": Dialect(
        name="MyBB (mybb.com)",
        features=BASICS | RULE,
        add_ons=SPOILERS,
        other_tags="u s size font align list * code email",
        confirmed=True,
        grammar=grammars.MYBB,
        title_quote="",
        normal_size=10,
        limit=65_535,
        encoding="utf-8",
        most_images=10,
        # The stock ones, which match even inside words, and any that is named like ":heart:".
        smiley=re.compile(r":[a-z]{2,20}:|:[()DPs@]|;\)|:-/"),
    ),
    "smf": Dialect(
        name="Simple Machines (SMF)",
        features=BASICS | RULE | TABLES,
        add_ons=SPOILERS,
        other_tags="u s sup sub size font center left right list li * code nobbc email",
        confirmed=True,
        grammar=grammars.SMF,
        title_quote="",
        limit=20_000,
    ),
    "punbb": Dialect(
        name="PunBB",
        features=BASICS,
        other_tags="u h colour list * code email",
        confirmed=True,
        grammar=grammars.PUNBB,
        limit=65_535,
        encoding="utf-8",
    ),
    "xenforo": Dialect(
        name="XenForo",
        features=EVERYTHING,
        other_tags="u s size font center left right ispoiler th list * code plain",
        header_cells=True,
        rule="[hr][/hr]",
        normal_size=4,
        most_images=20,
    ),
    "vbulletin": Dialect(
        name="vBulletin",
        features=BASICS | RULE | TABLES,
        add_ons=SPOILERS,
        other_tags="u size font center left right list * code noparse",
        title_quote="",
        table_options='="class: grid"',
        rule="[hr][/hr]",
        normal_size=2,
    ),
    "invision": Dialect(
        name="Invision Community 4",
        features=BASICS | RULE | {"spoiler"},
        other_tags="u s size font center left right list * code",
        normal_size=4,
    ),
    "forumotion": Dialect(
        name="Forumotion, forum2x2",
        features=EVERYTHING,
        other_tags="u strike size font center left right list * code noparse",
    ),
    "ucoz": Dialect(
        name="uCoz",
        features=BASICS | RULE | SPOILERS,
        add_ons=TABLES,
        other_tags="u s size font c l r list * code",
        title_quote="",
        normal_size=10,
    ),
    "jcink": Dialect(
        name="Jcink",
        features=BASICS,
        add_ons=RULE | SPOILERS | TABLES,
        other_tags="u s size font align list * code dohtml",
        title_quote="",
        normal_size=2,
    ),
    "discourse": Dialect(
        name="Discourse (Markdown)",
        features=EVERYTHING - {"colour"},
        add_ons=frozenset({"colour"}),
        other_tags="u s code details",
        markdown=True,
        header_cells=True,
        rule="---",
        limit=32_000,
        newline="\n",
    ),
    "plain": Dialect(
        name=gettext_lazy("Plain text, no tags"),
        features=frozenset({"symbols"}),
        confirmed=True,
        limit=60_000,
        newline="\n",
    ),
}
