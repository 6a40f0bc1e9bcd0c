"""A grant as a post, in the forum's language."""

from collections import defaultdict

from django.utils import translation
from django.utils.translation import gettext as _

from characters.ledger.totals import public_totals
from characters.models import Grant
from forums.markup.posts import Published, publish
from forums.markup.tree import Block, Bold, Heading, Line, UserText, Words, fill, inlines, joined


def grant_post(grant: Grant) -> tuple[Published, ...]:
    """Empty if players may see nothing of it. Those who got the same share a line."""
    forum = grant.forum
    with translation.override(forum.language):
        alike = defaultdict(list)
        for total in public_totals(forum, grant.lines.all()):
            alike[total.text].append(Bold(inlines(total.character.name)))
        if not alike:
            return ()
        title = grant.reason or _("Given and taken")
        post: list[Block] = [Heading(inlines(title))]
        if grant.reversed_at:
            post = [Heading(fill(_("Taken back: %(what)s"), what=UserText(title)))]
        post += (
            Line((*joined(", ", names), Words(": "), UserText(amounts)))
            for amounts, names in alike.items()
        )
        if grant.reversal_reason:
            post.append(Line(fill(_("Why: %(reason)s"), reason=UserText(grant.reversal_reason))))
        return publish([tuple(post)], forum.style)
