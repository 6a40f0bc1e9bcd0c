"""Reading BBCode: finding a board's tags in a text, and pairing them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

# The lengths are bounded so that a text full of "[a=" is still read in linear time.
TAG = re.compile(
    r"""\[ (?P<slash>/?) (?P<name>[a-z]{1,10}|\*)
        (?: ="(?P<quoted>[^"\n]{0,600})" | =(?P<bare>[^\[\]\n]{0,2000}) | \ \w+=[^\[\]\n]{0,600} )?
    \]""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
LONE = frozenset({"hr", "*", "you", "add"})
VERBATIM = frozenset({"code", "img", "plain", "noparse", "nobbc", "html", "dohtml"})


class Tag(NamedTuple):
    role: Literal["open", "close", "lone", "stray"]
    name: str
    value: str = ""
    source: str = ""  # as it was typed; empty for a closing tag that `paired` had to supply


Token: TypeAlias = str | Tag


def tag_from(match: re.Match[str]) -> Tag:
    name = match["name"].lower()
    value = match["quoted"] or match["bare"] or ""
    if name in LONE:
        return Tag("lone", name, value, match[0])
    return Tag("close" if match["slash"] else "open", name, value, match[0])


def tokens(source: str, known: frozenset[str]) -> Iterator[Token]:
    position = 0
    verbatim = ""
    for match in TAG.finditer(source):
        tag = tag_from(match)
        if tag.name not in known or (verbatim and tag[:2] != ("close", verbatim)):
            continue
        if match.start() > position:
            yield source[position : match.start()]
        yield tag
        position = match.end()
        verbatim = tag.name if tag.role == "open" and tag.name in VERBATIM else ""
    if position < len(source):
        yield source[position:]


def paired(stream: Iterable[Token]) -> Iterator[Token]:
    """The same tokens, well nested: missing closers are supplied, needless ones marked stray."""
    stack: list[str] = []
    depth: Counter[str] = Counter()
    for token in stream:
        if isinstance(token, str) or token.role == "lone":
            yield token
        elif token.role == "open":
            stack.append(token.name)
            depth[token.name] += 1
            yield token
        elif depth[token.name]:
            while (name := stack.pop()) != token.name:
                depth[name] -= 1
                yield Tag("close", name)
            depth[name] -= 1
            yield token
        else:
            yield token._replace(role="stray")
    for name in reversed(stack):
        yield Tag("close", name)
