"""Steps that make the GM's tags ones that the board accepts, and say what each had to change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from forums.markup import literal, spelling
from forums.markup.grammars import Grammar
from forums.markup.nesting import unnested
from forums.markup.style import PostStyle
from forums.markup.tags import INLINE, PARENTS, VERBATIM, Tag, Token
from forums.phrases import gettext as _

LONGEST_SHOWN = 40  # of a tag that is named in a message

_LISTS = frozenset({"list", "ul"})
_IMAGE_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_BREAKS_AN_ADDRESS = re.compile(r"""[\[\]<>"']""")
_LIKE_A_TAG = re.compile(r"\[/?(?P<name>[\w*/-]*)(?:\]|=[^\[\]\n]*(?P<end>\])?)", re.ASCII)


class Repairs:
    def __init__(self, style: PostStyle, *, folded: bool) -> None:
        self.style = style
        self.folded = folded
        self.problems: list[str] = []

    def of(self, stream: Iterable[Token]) -> Iterable[Token]:
        """Takes what `paired` gives. Each token that comes out is written as its source."""
        stream = self._placed(self._closed(stream))
        if grammar := self.style.engine.grammar:
            stream = self._without_false_tags(unnested(self._accepted(list(stream), grammar)))
        return stream

    def unclosed(self, tag: str) -> None:
        self._report(
            _("%(tag)s in your text is not closed. The post closes it for you: check where."), tag
        )

    def _closed(self, stream: Iterable[Token]) -> Iterator[Token]:
        for token in stream:
            if isinstance(token, str) or token.role in {"open", "lone"}:
                yield token
            elif token.role == "stray":
                message = _("%(tag)s in your text closes nothing, so it will show as text.")
                self._report(message, f"[/{token.name}]")
                yield literal.alone(token.source, self.style.escaping)
            elif not token.source:
                self.unclosed(f"[{token.name}]")
                own_line = self.style.engine.markdown and token.name in {"details", "quote", "code"}
                yield token._replace(source="\n" * own_line + f"[/{token.name}]")
            elif token.source.startswith("[/"):
                yield token
            else:
                closer = f"[/{token.name}]"
                message = _(
                    "A second %(tag)s in your text seems to mean %(other)s, so the post has that."
                )
                self._report(message, token.source, closer)
                yield token._replace(source=closer)

    def _placed(self, stream: Iterable[Token]) -> Iterator[Token]:
        """Deal with the parts of lists and tables that stand outside them."""
        blocks = [""]
        for token in stream:
            if isinstance(token, str) or token.name in INLINE:
                yield token
            elif token.name == "*" and blocks[-1] not in _LISTS:
                message = _("%(tag)s in your text is outside a list, so the post has “•” instead.")
                self._report(message, "[*]")
                if not token.source.startswith("[/"):
                    yield "• "
            else:
                if token.role == "close":
                    blocks.pop()
                elif token.role == "open":
                    if (parent := PARENTS.get(token.name)) and parent != blocks[-1]:
                        message = _("%(tag)s in your text works only inside %(other)s.")
                        self._report(message, f"[{token.name}]", f"[{parent}]")
                    blocks.append(token.name)
                yield token

    def _accepted(self, stream: list[Token], grammar: Grammar) -> Iterator[Token]:
        """Respell each tag for the engine, or else leave it out and keep its words."""
        opened: list[tuple[str, bool]] = []  # each tag's name, and whether it is kept
        depth = Counter({"quote": int(self.folded)})
        for token, following in zip(stream, [*stream[1:], ""], strict=False):
            if isinstance(token, str):
                yield self._content(token, *opened[-1]) if opened else token
            elif token.role == "close":
                if opened.pop()[1]:
                    depth[token.name] -= 1
                    yield token._replace(source=f"[/{token.name}]")
            elif token.role == "lone":
                if not token.source.startswith("[/"):  # It needs no closer, and some show one.
                    yield token._replace(source=f"[{token.name}]")
            else:
                usable = self._has_room(token, depth, grammar) and self._is_whole(token, following)
                tag = self._respelled(token, grammar) if usable else None
                opened.append((token.name, tag is not None))
                if tag:
                    depth[tag.name] += 1
                    yield tag

    def _has_room(self, tag: Tag, depth: Counter[str], grammar: Grammar) -> bool:
        too_deep = tag.name in grammar.deepest and depth[tag.name] >= grammar.deepest[tag.name]
        if too_deep or (depth["list"] and tag.name in grammar.not_in_lists):
            message = _(
                "This forum does not allow %(tag)s so deep inside other tags. "
                "The post keeps the words and leaves the tag out."
            )
            self._report(message, f"[{tag.name}]")
            return False
        return True

    def _is_whole(self, tag: Tag, content: Token) -> bool:
        if tag.name != "img" or (
            isinstance(content, str) and _IMAGE_ADDRESS.fullmatch(content.strip())
        ):
            return True
        message = _("%(tag)s in your text needs a picture's address, so the post leaves it out.")
        self._report(message, "[img]")
        return False

    def _content(self, text: str, name: str, kept: bool) -> str:
        if name not in VERBATIM:
            return text
        if not kept:
            return self._as_text(text)
        if name == "img":
            return literal.address(text) if _BREAKS_AN_ADDRESS.search(text) else text.strip()
        return text.replace(f"[{name}]", self._as_text(f"[{name}]"))

    def _respelled(self, tag: Tag, grammar: Grammar) -> Tag | None:
        if (options := spelling.same_meaning(tag, grammar)) is not None:
            return tag._replace(source=f"[{tag.name}{options}]")
        if (options := spelling.nearest_meaning(tag, grammar, self.style)) is not None:
            source = f"[{tag.name}{options}]"
            message = _("This forum does not understand %(tag)s, so the post has %(other)s.")
            self._report(message, tag.source, source)
            return tag._replace(source=source)
        message = _("This forum does not understand %(tag)s, so the post leaves it out.")
        self._report(message, tag.source)
        return None

    def _without_false_tags(self, stream: Iterable[Token]) -> Iterator[Token]:
        """An engine reads "[color=red" on to the next "]", even if that is another tag's."""
        verbatim = False
        for is_text, run in groupby(stream, key=lambda token: isinstance(token, str)):
            if is_text and not verbatim:
                yield "\n".join(map(self._disarmed, "".join(map(str, run)).split("\n")))
                continue
            for token in run:
                verbatim = isinstance(token, Tag) and token.opens_verbatim
                yield token

    def _disarmed(self, line: str) -> str:
        for match in _LIKE_A_TAG.finditer(line):
            unfinished = "=" in match[0] and not match["end"]
            if unfinished or match["name"].lower() in self.style.tags:
                message = _("%(tag)s in your text is not a whole tag, so it will show as text.")
                self._report(message, match[0].strip())
                return line[: match.start()] + self._as_text(line[match.start() :])
        return line

    def _as_text(self, text: str) -> str:
        return literal.our_words(text, self.style.escaping)

    def _report(self, message: str, tag: str, other: str = "") -> None:
        self.problems.append(message % {"tag": _shortened(tag), "other": _shortened(other)})


def _shortened(tag: str) -> str:
    return tag if len(tag) <= LONGEST_SHOWN else tag[:LONGEST_SHOWN] + "…"
