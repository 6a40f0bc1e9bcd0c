"""The test post: each feature under a numbered label, for the GM to try on their own board."""

from dataclasses import replace
from typing import get_args

from forums.markup.dialects import Feature
from forums.markup.posts import BETWEEN_SECTIONS, Published, published, writer_for
from forums.markup.style import Escaping, PostStyle
from forums.markup.tree import (
    Bar,
    Block,
    Bold,
    Coloured,
    Divider,
    Image,
    Italic,
    Line,
    Link,
    Spoiler,
    Table,
    UserText,
    Words,
    fill,
)
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _

AWKWARD_NAME = "[b]Ash[/b] :D"

FEATURE_LABELS: dict[Feature, Phrase] = {
    "bold": gettext_lazy("Bold text"),
    "italic": gettext_lazy("Italic text"),
    "colour": gettext_lazy("Red text"),
    "link": gettext_lazy("A link"),
    "image": gettext_lazy("A picture"),
    "rule": gettext_lazy("A horizontal line"),
    "quote": gettext_lazy("A quotation box"),
    "spoiler": gettext_lazy("A spoiler"),
    "spoiler_title": gettext_lazy("A spoiler with a title"),
    "table": gettext_lazy("A table"),
    "folded_table": gettext_lazy("A table inside a spoiler or a quotation"),
    "symbols": gettext_lazy("A bar of blocks, an arrow and dice"),
}
ESCAPING_LABELS: dict[Escaping, Phrase] = {
    "invisible": gettext_lazy("Names unchanged, with an invisible guard"),
    "round": gettext_lazy("Names with round brackets for square ones"),
    "wide": gettext_lazy("Names with wide square brackets"),
}
# What a trial must do without, to show just the one thing that it is about.
_WITHOUT: dict[Feature, tuple[Feature, ...]] = {
    "quote": ("spoiler",),
    "spoiler": ("spoiler_title",),
}


def feature_choices(style: PostStyle) -> list[tuple[Feature, str]]:
    """All that this engine may have, numbered as in the test post."""
    possible = style.engine.features | style.engine.add_ons
    features = (feature for feature in get_args(Feature) if feature in possible)
    return [(key, f"{number}. {FEATURE_LABELS[key]}") for number, key in enumerate(features, 1)]


def escaping_choices(style: PostStyle) -> list[tuple[Escaping, str]]:
    labels = enumerate(ESCAPING_LABELS.items(), len(feature_choices(style)) + 1)
    return [(key, f"{number}. {label}") for number, (key, label) in labels]


def ticked(style: PostStyle, features: set[str]) -> PostStyle:
    """The style of a board on which just these features came out right."""
    engine = style.engine
    return replace(
        style,
        switched_off=tuple(sorted(key for key in engine.features if key not in features)),
        switched_on=tuple(sorted(key for key in engine.add_ons if key in features)),
    )


def trial_post(dialect: str, *, link: str, image: str) -> Published:
    stock = PostStyle(dialect=dialect, local_links=True)
    full = replace(stock, switched_on=tuple(sorted(stock.engine.add_ons)))
    trials = [
        (
            label,
            _example(feature, link, image),
            replace(full, switched_off=_without(feature, stock)),
        )
        for feature, label in feature_choices(stock)
    ]
    name = Line((UserText(AWKWARD_NAME), Words(" — (3 + 8)")))
    trials += [(label, name, replace(full, escaping=key)) for key, label in escaping_choices(stock)]
    sources = (
        writer_for(style).post((Line((Words(label),)), example)) for label, example, style in trials
    )
    return published(BETWEEN_SECTIONS.join(sources), full)


def _without(feature: Feature, stock: PostStyle) -> tuple[Feature, ...]:
    if feature == "folded_table" and "spoiler" not in stock.features:
        return ("spoiler",)
    return _WITHOUT.get(feature, ())


def _example(feature: Feature, link: str, image: str) -> Block:
    words = fill(_("The wolf leaps"))
    table = Table((fill(_("Fighter")), fill(_("Health"))), ((fill(_("Wolf")), fill("10/14")),))
    examples: dict[Feature, Block] = {
        "bold": Line((Bold(words),)),
        "italic": Line((Italic(words),)),
        "colour": Line((Coloured("#d9483b", words),)),
        "link": Line((Link(link, words),)),
        "image": Image(image),
        "rule": Divider(),
        "quote": Spoiler("", (Line(words),)),
        "spoiler": Spoiler("", (Line(words),)),
        "spoiler_title": Spoiler(_("The sums"), (Line(words),)),
        "table": table,
        "folded_table": Spoiler("", (table,)),
        "symbols": Line((Bar(10, 14), Words(" → ⚀ 🎲"))),
    }
    return examples[feature]
