"""Reading BBCode: finding a board's tags in a text, and pairing them."""

import re
from collections import Counter, defaultdict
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
INLINE = frozenset(
    {"b", "i", "u", "s", "sup", "sub", "color", "colour", "size", "font", "url", "email"}
)
PARENTS = {"tr": "table", "td": "tr", "th": "tr", "li": "list"}


class Tag(NamedTuple):
    role: Literal["open", "close", "lone", "stray"]
    name: str
    value: str = ""
    source: str = ""  # as it was typed; empty for a closing tag that `paired` had to supply

    @property
    def opens_verbatim(self) -> bool:
        return self.role == "open" and self.name in VERBATIM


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
        verbatim = tag.name if tag.opens_verbatim else ""
    if position < len(source):
        yield source[position:]


def with_forgotten_slashes(stream: Iterable[Token]) -> list[Token]:
    """In "[b]Ash[b]", where nothing closes either tag, the second is taken to close the first."""
    found = list(stream)
    unclosed: defaultdict[str, list[tuple[int, Tag]]] = defaultdict(list)
    for place, token in enumerate(found):
        if isinstance(token, Tag) and token.name not in PARENTS:
            if token.role == "open":
                unclosed[token.name].append((place, token))
            elif unclosed[token.name]:
                unclosed[token.name].pop()
    for name, tags in unclosed.items():
        is_open = False
        for place, tag in tags:
            is_open = not (is_open and tag.source.lower() == f"[{name}]")
            if not is_open:
                found[place] = tag._replace(role="close")
    return found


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
