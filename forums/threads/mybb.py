"""The mybb.ru family's API."""

import html
import json
import re
from datetime import UTC, datetime
from typing import Any

from django.utils.translation import gettext as _

from forums.dice.posts import without_mask
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.text import decode, one_line
from forums.threads import own_text
from forums.threads.client import Client, changed_format
from forums.threads.posts import NUMBER, Fetched, Post, Thread

PAGE = 50
MOST_PAGES = 6
_FIELDS = "id,user_id,username,message,posted,edited"
_GUESTS = {0, 1}
_MASK_BLOCK = re.compile(r"\[block=hvmask\]\s*\[/block\]", re.I)


def fetch(client: Client, thread: Thread, since: datetime) -> Fetched:
    """The API has no "since", so pages are read from the newest back."""
    posts: dict[int, Post] = {}
    is_cut = True
    for page in range(MOST_PAGES):
        query = (
            f"method=post.get&topic_id={thread.number}&fields={_FIELDS}"
            f"&sort_by=id&sort_dir=desc&limit={PAGE}&skip={page * PAGE}"
        )
        found = []
        for row in _rows(client.get(thread.beside("api.php", query)))[: 2 * PAGE]:
            client.seconds_left()
            found.append(_post(row, thread))
        posts |= {post.number: post for post in found}
        is_cut = len(found) >= PAGE
        if not is_cut or min(post.posted_at for post in found) < since:
            break
    if not posts:  # Every thread has a first post.
        raise Refusal(_("The forum shows guests no post in this thread. It may be closed or gone."))
    return Fetched([posts[number] for number in sorted(posts)], is_cut)


def _rows(body: bytes) -> list[Any]:
    try:
        answer = json.loads(decode(body))
    except (ValueError, RecursionError):
        raise changed_format() from None
    match answer:
        case {"error": {"code": int() | str() as code}}:
            refusal = _(
                "The forum refused, with code %(code)s. The thread may be closed to guests."
            )
            raise Refusal(refusal % {"code": one_line(str(code))[:20]})
        case {"response": list() as rows}:
            return rows
    raise changed_format()


def _post(row: Any, thread: Thread) -> Post:
    match row:
        case {"id": number, "username": str() | int() as name, "message": str(message)}:
            body = own_text.parsed(message)
        case _:
            raise changed_format()
    mask, text = without_mask(own_text.text_of(body))
    number, account = _number(number), _number(row.get("user_id") or 0)
    edited = _number(row.get("edited") or 0)
    return Post(
        number=number,
        url=f"{thread.beside('viewtopic.php', f'pid={number}')}#p{number}",
        account="" if account in _GUESTS else str(account),
        author=one_line(html.unescape(str(name)[: 10 * MAX_NAME]))[:MAX_NAME],
        mask=mask,
        posted_at=_moment(_number(row.get("posted"))),
        edited_at=_moment(edited) if edited else None,
        text=re.sub(" {2,}", " ", _MASK_BLOCK.sub("", text)).strip(),
        linked_threads=frozenset(own_text.linked_threads(body, thread.url)),
    )


def _number(value: object) -> int:
    """It may come as a string."""
    if not NUMBER.fullmatch(str(value)):
        raise changed_format()
    return int(str(value))


def _moment(seconds: int) -> datetime:
    if seconds >= 2**33:
        raise changed_format()
    return datetime.fromtimestamp(seconds, UTC)
