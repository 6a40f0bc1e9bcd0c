from dataclasses import replace

from forums.markup.style import PostStyle
from forums.models import Forum
from forums.records import dump


def post_style_set(*, forum: Forum, style: PostStyle) -> None:
    forum.post_style = dump(replace(style, local_links=False), brief=True)
    forum.save(update_fields=["post_style"])
