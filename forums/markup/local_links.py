"""Links that a forum's readers could not follow, and a line without them."""

import re
from dataclasses import replace
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from forums.markup.tree import Bold, Coloured, Inline, Inlines, Italic, Link, UserText, Words

_LOCAL_ZONES = (".localhost", ".localdomain", ".local", ".lan", ".home", ".home.arpa", ".internal")
# What leads up to a link: a phrase with a colon, or a separator. An earlier sentence is kept.
_LEAD = re.compile(r"(?:(?<![^.!?])[^.!?]*:|[ ·,;—]*) *$")
_SEPARATOR = re.compile(r"[ ·,;—.]*")


@lru_cache(maxsize=256)
def is_local(url: str) -> bool:
    """Whether the address leads to the reader's own computer or home network."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").rstrip("."), parts.port
    except ValueError:
        return False
    try:
        return not ip_address(host).is_global
    except ValueError:
        is_computers_name = "." not in host and port is not None  # as in http://laptop:8000
        return is_computers_name or f".{host}".endswith(_LOCAL_ZONES)


def without_local_links(content: Inlines) -> Inlines:
    """A linked name stays as text. "The log" or "The rules: ADDRESS" goes, with its separator."""
    kept: list[Inline] = []
    lost_its_start = False
    for node in content:
        if isinstance(node, Link) and is_local(node.url):
            if _names_something(node.content):
                kept += node.content
                continue
            if kept and isinstance(lead := kept[-1], Words):
                rest = _LEAD.sub("", lead.text, count=1)
                kept[-1:] = [Words(rest)] if rest else []
            lost_its_start = not kept
        elif isinstance(node, Bold | Italic | Coloured):
            kept.append(replace(node, content=without_local_links(node.content)))
        elif kept or not (lost_its_start and _is_separator(node)):
            kept.append(node)
    return tuple(kept)


def has_links(content: Inlines) -> bool:
    for node in content:
        if isinstance(node, Link):
            return True
        if isinstance(node, Bold | Italic | Coloured) and has_links(node.content):
            return True
    return False


def _names_something(content: Inlines) -> bool:
    """It holds a user's text or a number, and not only our own caption for the link."""
    for node in content:
        match node:
            case UserText():
                return True
            case Words(text) if any(map(str.isdigit, text)):
                return True
            case Bold() | Italic() | Coloured() if _names_something(node.content):
                return True
    return False


def _is_separator(node: Inline) -> bool:
    return isinstance(node, Words) and bool(_SEPARATOR.fullmatch(node.text))
