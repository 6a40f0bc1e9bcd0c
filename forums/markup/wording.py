"""A forum's own header, footer and headline. Placeholders are looked up, never evaluated."""

import re
from collections.abc import Mapping

from forums.errors import Refusal
from forums.markup import literal
from forums.markup.posts import writer_for
from forums.markup.spans import plain_text
from forums.markup.style import PostStyle
from forums.markup.tree import Inline, Inlines, Post, Prose, UserText, Words
from forums.phrases import gettext as _

PLACEHOLDERS = ("forum", "fight", "round", "outcome", "fighters")

_PLACEHOLDER = re.compile(r"\{(" + "|".join(PLACEHOLDERS) + r")\}")
_LIKE_A_PLACEHOLDER = re.compile(r"\{+[^{}\n;]{0,40}\}+")
# The ends of a template's text and of a value that could meet in a smiley, an entity or a link.
_RISKY_SEAM = re.compile(r"[:;=&@][^\s\[]|[8B-]\)|\.[^\W\d_]")


def check_placeholders(template: str) -> None:
    for found in _LIKE_A_PLACEHOLDER.findall(template):
        if not _PLACEHOLDER.fullmatch(found):
            raise Refusal(
                _("There is no placeholder %(found)s. You can use %(known)s.")
                % {"found": found, "known": ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)}
            )


def frame(post: Post, style: PostStyle, values: Mapping[str, str]) -> Post:
    """The post between the forum's header and footer, whose markup passes as the GM wrote it."""
    header = (Prose(_filled(style.header, style, values)),) if style.header else ()
    footer = (Prose(_filled(style.footer, style, values)),) if style.footer else ()
    return (*header, *post, *footer)


def headline(style: PostStyle, values: Mapping[str, str], stock: Inlines) -> Inlines:
    """The forum's wording for a headline, or else `stock`. A headline is text, not markup."""
    content: list[Inline] = []
    for position, piece in enumerate(_PLACEHOLDER.split(literal.visible(style.headline))):
        content.append(UserText(values.get(piece, "")) if position % 2 else Words(piece))
    return tuple(content) if plain_text(tuple(content)).strip() else stock


def _filled(template: str, style: PostStyle, values: Mapping[str, str]) -> str:
    writer = writer_for(style)

    def value(match: re.Match[str]) -> str:
        typed = values.get(match[1], "")
        before, after = template[: match.start()], template[match.end() :]
        bracket = before.rpartition("]")[2].partition("[")
        if "=" in bracket[2]:
            return literal.attribute(typed, style.escaping)
        text = writer.line((UserText(typed),))
        if bracket[1]:
            # A space would not do here: some parsers read "[ b]" as a tag.
            return literal.JOINER + text
        gap = literal.gap(style.escaping)
        opening = gap if _RISKY_SEAM.fullmatch(before[-1:] + text[:1]) else ""
        closing = gap if _RISKY_SEAM.fullmatch(text[-1:] + after[:1]) else ""
        return opening + text + closing

    return _PLACEHOLDER.sub(value, template)
