"""A made-up round, on which a GM sees a style before saving it.

It is written out because this app knows no fights. A test holds it to the post of a real round.
"""

from forums.markup.palette import side_colour
from forums.markup.sealing import sealed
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
from forums.phrases import pgettext

FINGERPRINT = "1a2b-3c4d-5e6f-7a8b"


def sample_post(style: PostStyle, forum_name: str, link: str) -> Post:
    first, second = _("Oniwa"), _("Ryuga")
    names = {"first": first, "second": second}
    outcome = _outcome(style, first, second)
    values = {
        "forum": forum_name,
        "fight": _("The fight at the bridge"),
        "round": "1",
        "outcome": plain_text(outcome),
        "fighters": f"{first} — {second}",
    }
    left_out = "{outcome}" not in style.headline if style.headline else not style.plain
    usual = joined(" ", [fill(_("Round %(number)s."), number=1), () if left_out else outcome])
    heading = Heading(headline(style, values, usual))
    rows = (
        _row(style, 0, first, Bar(18, 18), _("health 18/18, streak 1 of 3")),
        _row(style, 1, second, Bar(10, 14), _("health 10/14, +1 to reaction on the next attempt")),
    )
    state: Post = tuple(Line(joined(" — ", row)) for row in rows)
    if style.layout == "table":
        state = (Table((fill(_("Fighter")), fill(_("Condition"))), rows),)
    cause = fill(" (%(cause)s)", cause=fill(_("edge"))) if style.layout == "detailed" else ()
    sums = tuple(Line(fill(line, cause=cause, **names)) for line in _sums())
    both = fill(_("%(first)s and %(second)s"), **names)
    call = fill(pgettext("several names, which are not declined", "Over to %(names)s."), names=both)
    post = (
        heading,
        *([Line(outcome)] if left_out else []),
        *state,
        *(sums if style.layout == "detailed" else [Spoiler(_("The sums"), sums)]),
    )
    return frame(sealed(post, (Line(call),), style, digits=FINGERPRINT, link=link), style, values)


def _outcome(style: PostStyle, first: str, second: str) -> Inlines:
    if style.plain:
        return fill(_("%(first)s hits. %(second)s takes 4 damage."), first=first, second=second)
    told = _("%(first)s attacks, and %(second)s cannot cover in time: −4.")
    return fill(told, first=_name(style, 0, first), second=_name(style, 1, second))


def _name(style: PostStyle, side: int, name: str) -> Inlines:
    bold: Inlines = (Bold((UserText(name),)),)
    return (Coloured(side_colour(side), bold),) if style.colours else bold


def _row(style: PostStyle, side: int, name: str, bar: Bar, state: str) -> tuple[Inlines, Inlines]:
    return _name(style, side, name), joined(" ", [bar if style.bars else (), fill(state)])


def _sums() -> list[str]:
    return [
        _(
            "Reaction 4 against 3: an edge of 1."
            " %(first)s: 5 + 1%(cause)s = 6. %(second)s: 2. %(first)s strikes."
        ),
        _(
            "Agility 4 against 2: an edge of 2."
            " %(first)s: 2 + 2%(cause)s = 4. %(second)s: 2. A hit."
        ),
        _("Damage: strength 4."),
    ]
