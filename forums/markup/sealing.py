"""Where a post carries its fingerprint and the link to the log: out of its readers' way."""

from forums.markup.style import PostStyle
from forums.markup.tree import Line, Link, Post, Spoiler, Words, fill, joined
from forums.phrases import gettext as _


def sealed(post: Post, ending: Post, style: PostStyle, *, digits: str, link: str) -> Post:
    """The mark joins the spoiler that `post` ends with, or gets one after the `ending`."""
    code = fill(_("Verification code: %(digits)s"), digits=Words(digits))
    mark = Line(joined(" · ", [Link(link, fill(_("The fight's log"))) if link else (), code]))
    # A thread's reader knows the GM's post by the code, and skips quotations. Those stand in for
    # a missing spoiler, and phpBB's add-ons may draw theirs as one.
    if "spoiler" not in style.features or style.dialect == "phpbb":
        return (*post, *ending, mark)
    if post and isinstance(last := post[-1], Spoiler):
        return (*post[:-1], Spoiler(last.title, (*last.content, mark)), *ending)
    return (*post, *ending, Spoiler(_("For the record"), (mark,)))
