"""phpBB's Atom feed of a topic."""

import html
import re
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from selectolax.lexbor import LexborNode

from forums.limits import MAX_NAME
from forums.text import one_line
from forums.threads import own_text
from forums.threads.client import Client, Missing, changed_format
from forums.threads.posts import Fetched, Post, Thread

# A feed has no pages, and holds this many posts unless the board says otherwise.
USUAL_LENGTH = 15
MOST_POSTS = 300
MOST_ELEMENTS = 100_000
_ATOM = "{http://www.w3.org/2005/Atom}"
_POST = re.compile(r"[?&;]p=([0-9]{1,12})\b")
_PROFILE = re.compile(r"memberlist\.php\?.*\bu=([0-9]{1,12})\b")


def fetch(client: Client, thread: Thread, since: datetime) -> Fetched:
    try:
        body = client.get(thread.beside(f"app.php/feed/topic/{thread.number}"))
    except Missing:
        body = client.get(thread.beside(f"feed/topic/{thread.number}"))
    posts = {}
    for entry in _entries(body)[:MOST_POSTS]:
        client.seconds_left()
        post = _post(entry, thread)
        posts[post.number] = post
    return Fetched([posts[number] for number in sorted(posts)], len(posts) >= USUAL_LENGTH)


def _entries(body: bytes) -> list[Element]:
    if body.count(b"<") > MOST_ELEMENTS:
        raise changed_format()
    try:
        feed: Element = fromstring(body.lstrip(), forbid_dtd=True)
    except (ParseError, ValueError, LookupError):
        raise changed_format() from None
    if feed.tag != f"{_ATOM}feed":
        raise changed_format()
    return feed.findall(f"{_ATOM}entry")


def _post(entry: Element, thread: Thread) -> Post:
    link = entry.find(f"{_ATOM}link")
    address = "" if link is None else link.get("href", "")
    number = _POST.search(f"{address} {entry.findtext(f'{_ATOM}id')}")
    name, content = entry.findtext(f"{_ATOM}author/{_ATOM}name"), entry.findtext(f"{_ATOM}content")
    if not number or name is None or content is None:
        raise changed_format()
    author = one_line(html.unescape(name[: 10 * MAX_NAME]))[:MAX_NAME]
    published, updated = (entry.findtext(_ATOM + each) for each in ("published", "updated"))
    posted_at, updated_at = _moment(published or updated), _moment(updated or published)
    body = own_text.parsed(content)
    account = _take_footer(body)
    return Post(
        number=int(number[1]),
        url=f"{thread.beside('viewtopic.php', f'p={number[1]}')}#p{number[1]}",
        # With no footer, the name stands in. phpBB has no masks, and lets no guest take a member's.
        account=f"@{author}"[:MAX_NAME] if account is None else account,
        author=author,
        posted_at=posted_at,
        edited_at=updated_at if updated_at > posted_at else None,
        text=own_text.text_of(body),
        linked_threads=frozenset(own_text.linked_threads(body, thread.url)),
    )


def _take_footer(body: LexborNode) -> str | None:
    """Remove the closing line of statistics, and return the account that it names.

    A post's own markup makes no paragraphs, so a player cannot write such a line.
    """
    last = [
        node for node in body.iter(include_text=True) if node.tag != "-text" or node.text().strip()
    ]
    if [node.tag for node in last[-2:]] != ["p", "hr"]:
        return None
    link = last[-2].css_first("a[href]")
    profile = _PROFILE.search((link.attributes.get("href") or "")[:500]) if link else None
    last[-2].decompose()
    return profile[1] if profile else ""


def _moment(text: str | None) -> datetime:
    try:
        moment = datetime.fromisoformat((text or "").strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise changed_format() from None
