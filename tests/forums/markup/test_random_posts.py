import os
from random import Random

import pytest

from forums.markup.dialects import DIALECTS
from forums.markup.literal import visible
from forums.markup.posts import publish
from forums.markup.style import PostStyle
from forums.markup.tree import (
    Bar,
    Bold,
    Coloured,
    Divider,
    Heading,
    Image,
    Italic,
    Line,
    Link,
    Spoiler,
    Table,
    UserText,
    Words,
)
from tests.markup_checks import (
    AWKWARD_PIECES,
    JOINER,
    STOCK_TAGS,
    awkward_name,
    check_post,
    shown_text,
    skeleton,
)

SEEDS = range(int(os.environ.get("MARKUP_SEEDS", "15")))
WORDS = (": ", ":", " (", ")", "(3 + 8)", " [0] ", " = 16", "1) ", " — ", "2*3*4", "!", "hit", " ")


def random_post(random, name, depth=0):
    def inlines(depth=0):
        return tuple(inline(depth) for _ in range(random.randint(0, 4)))

    def inline(depth):
        return random.choice(
            (
                lambda: Words(random.choice(WORDS)),
                lambda: Words(random.choice(WORDS)),
                lambda: UserText(name()),
                lambda: UserText(name()),
                lambda: Bar(random.randint(-1, 20), random.randint(0, 18)),
                lambda: Bold(inlines(depth + 1)),
                lambda: Italic(inlines(depth + 1)),
                lambda: Coloured(random.choice(("#aa0000", "#00AA00")), inlines(depth + 1)),
                lambda: Link("https://x.test/a_b?c=[8]", (UserText(name()),)),
            )[: 5 if depth > 1 else None]
        )()

    def row():
        return tuple(inlines(1) for _ in range(random.randint(1, 3)))

    blocks = (
        lambda: Line(inlines()),
        lambda: Line(inlines()),
        lambda: Heading(inlines()),
        lambda: Table(row(), tuple(row() for _ in range(random.randint(0, 3)))),
        lambda: Image("https://x.test/wolf (1).png"),
        Divider,
        lambda: Spoiler(name(), random_post(random, name, depth + 1)),
    )
    choices = blocks[:-1] if depth > 1 else blocks
    return tuple(random.choice(choices)() for _ in range(random.randint(1, 5)))


def random_style(random, dialect, **fields):
    features = sorted(DIALECTS[dialect].features)
    return PostStyle(
        dialect=dialect,
        switched_off=tuple(feature for feature in features if random.random() < 0.15),
        escaping=random.choice(("invisible", "invisible", "round", "wide")),
        **fields,
    )


def test_the_checker_knows_every_dialect():
    assert set(STOCK_TAGS) == set(DIALECTS)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_awkward_names_change_no_markup(dialect):
    for seed in SEEDS:
        names = Random(f"{dialect} {seed}")
        style = random_style(names, dialect)
        awkward = random_post(Random(seed), lambda names=names: awkward_name(names))
        tame = random_post(Random(seed), lambda: "Ash")
        (post,), (tame_post,) = publish([awkward], style), publish([tame], style)
        check_post(post, dialect)
        assert skeleton(post.source, dialect) == skeleton(tame_post.source, dialect), post.source


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_part_of_a_split_post_is_whole_and_fits(dialect):
    for seed in SEEDS[: len(SEEDS) // 5]:
        random = Random(f"{dialect} {seed}")
        sections = [random_post(random, lambda r=random: awkward_name(r)) for _ in range(8)]
        for part in publish(sections, random_style(random, dialect, limit=3000)):
            check_post(part, dialect)


def test_markdown_shows_the_same_text_as_a_post_without_markup():
    for seed in SEEDS:
        random = Random(seed)
        post = random_post(random, lambda r=random: awkward_name(r))
        lines = [block for block in post if isinstance(block, Line) and "Link" not in repr(block)]
        texts = [
            shown_text(publish([tuple(lines)], PostStyle(dialect=dialect))[0].html, titles=False)
            for dialect in ("discourse", "plain")
        ]
        markdown, plain = ("".join(_typed(text).split()) for text in texts)
        assert markdown == plain


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_name_reads_as_it_was_typed(dialect):
    names = [f"A{piece}z" for piece in AWKWARD_PIECES]
    (post,) = publish([tuple(Heading((UserText(n),)) for n in names)], PostStyle(dialect=dialect))
    shown = shown_text(post.html, titles=False).replace(JOINER, "")
    assert _typed(shown).strip().splitlines() == [visible(name) for name in names]


def _typed(shown):
    return shown.replace(JOINER, "").replace("”", '"').replace("’", "'")
