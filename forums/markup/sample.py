"""A made-up round, on which a GM sees a style before saving it."""

from forums.markup.palette import side_colour
from forums.markup.spans import plain_text
from forums.markup.style import PostStyle
from forums.markup.tree import (
    Bar,
    Bold,
    Coloured,
    Heading,
    Inlines,
    Line,
    Post,
    Spoiler,
    Table,
    UserText,
    fill,
    joined,
)
from forums.markup.wording import frame, headline
from forums.phrases import gettext as _

_HEALTH = ((18, 18), (10, 14))


def sample_post(style: PostStyle, forum_name: str) -> Post:
    first, second = names = _("Oniwa"), _("Ryuga")
    outcome = fill(_("%(first)s hits. %(second)s takes 4 damage."), first=first, second=second)
    values = {
        "forum": forum_name,
        "fight": _("The fight at the bridge"),
        "round": "1",
        "outcome": plain_text(outcome),
        "fighters": ", ".join(names),
    }
    stock = fill(_("Round 1. %(outcome)s"), outcome=outcome)
    rows = tuple(_row(style, side, name) for side, name in enumerate(names))
    state: Post
    if style.layout == "table":
        state = (Table((fill(_("Fighter")), fill(_("Health"))), rows),)
    else:
        wording = _("%(name)s — health %(health)s")
        state = tuple(Line(fill(wording, name=name, health=health)) for name, health in rows)
    sums: Post = (
        Line(fill(_("Reaction. %(first)s: 5 + 1 = 6. %(second)s: 2."), first=first, second=second)),
        Line(fill(_("Damage: strength 4."))),
    )
    post = (
        Heading(headline(style, values, stock)),
        *state,
        *(sums if style.layout == "detailed" else (Spoiler(_("The sums"), sums),)),
        Line(fill(_("Round 2. Declare your action."))),
    )
    return frame(post, style, values)


def _row(style: PostStyle, side: int, name: str) -> tuple[Inlines, Inlines]:
    def tinted(content: Inlines) -> Inlines:
        return (Coloured(side_colour(side), content),) if style.colours and content else content

    left, most = _HEALTH[side]
    bar = tinted((Bar(left, most),) if style.bars else ())
    return (Bold(tinted((UserText(name),))),), joined(" ", (bar, fill(f"{left}/{most}")))
