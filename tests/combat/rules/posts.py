"""A replayed fight's posts."""

from django.utils import translation

from combat.narration.builder import PostBuilder
from combat.systems.base import system_behind
from forums.markup.posts import publish
from forums.markup.style import PostStyle


def builder_of(referee, title="Fight", *, veiled=False, **style):
    return PostBuilder(
        referee=referee,
        narrator_type=system_behind(referee).fights.narrator,
        style=PostStyle(**style),
        title=title,
        forum_name="Keep",
        veiled=veiled,
    )


def post_of(played, *, language="en", veiled=False):
    """Of the last round."""
    builder = builder_of(played.referee, veiled=veiled)
    with translation.override(language):
        [part] = publish([builder.round(played.rounds[-1])], builder.style)
    return part.source.replace("\N{WORD JOINER}", "")
