"""Checks of a post by parsers that share no code or table with ours.

`check_post(part, dialect)` holds for any post. To show that names add no tag, write the same post
with tame names as well, and compare the two `skeleton`s.
"""

import re
from html.parser import HTMLParser

import bbcode
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests import engine_checks

JOINER = "\u2060"

_COMMON = "b i color url img quote"
# Of the tags that a stock board has, those that a post of ours may hold.
STOCK_TAGS = {
    dialect: set(tags.split())
    for dialect, tags in {
        "mybb-ru": f"{_COMMON} hr spoiler table tr td",
        "phpbb": _COMMON,
        "mybb": f"{_COMMON} hr",
        "smf": f"{_COMMON} hr table tr td",
        "punbb": _COMMON,
        "xenforo": f"{_COMMON} hr spoiler table tr th td",
        "vbulletin": f"{_COMMON} hr table tr td",
        "invision": f"{_COMMON} hr spoiler",
        "forumotion": f"{_COMMON} hr spoiler table tr td",
        "ucoz": f"{_COMMON} hr spoiler",
        "jcink": _COMMON,
        "discourse": "details quote",
        "plain": "",
    }.items()
}
_NEVER_OURS = "u s size align center list * 0 x code you add hide html"
_ANY_TAG = set(_NEVER_OURS.split()).union(*STOCK_TAGS.values())
_INLINE = {"b", "i", "color", "url"}
_MARKDOWN = "paragraph inline text softbreak strong em link image hr table thead tbody tr th td"
_REPLACED = re.compile(
    r"[:;][-DPopsx()/?]|=[)D]|8-?\)|B\)|\((?:c|r|tm)\)|\?\?\?|(?<![\w\u2060])O0|<_<|:\w+:|&#?\w+;"
    r"|^/me |\[(?:dice|roll|wrap)|www\.\w",
    re.MULTILINE,
)
# Discourse takes these lines for itself before Markdown sees them.
_OWN_LINE = re.compile(r'^(\[/?(?:details|quote)(?:="[^"\n]*")?\])$', re.MULTILINE)
_ADDRESS = re.compile(r"https?://[^\s\]>)]+")
# A name's "://" is always parted, so an address that is whole is one that we meant.
_OUR_LINK = re.compile(r"https?://[^\s\[\]]+")

_SIGNS = r"""
    [b] [/b] [i] [/spoiler] [/td] [/table] [/quote] [/color] [/details] [hr] [*] [0] [x]
    [you] [code] [url=http://x.test] [img] [quote="a"] [dice=1936-16] [ ] [/ b ="
    :D :P ;) :( 8) 8-) B) =) (c) (tm) ??? O0 <_< :skull: 1:100:2 /me &#91; &amp; @all
    " ' \ < > <script> & : ; = ( ) 8 - ! | * ** _ ` ~~ # $ 1. 1) --- {round} %(x)s
    Онива Ryuga ё 🐺 é www.x.test http://x.test ftp.x.test Dr.No a@x.test tel:1 /slap . com
"""
_SHOWING = (*_SIGNS.split(), "[ b]")
AWKWARD_PIECES = (*_SHOWING, *" \n\t\u200b\u202e\u00ad\u00a0\u2060")


def awkward_name(random):
    """A name that shows at least one sign and is within the length limit."""
    pieces = random.choices(AWKWARD_PIECES, k=random.randint(0, 3))
    pieces.insert(random.randint(0, len(pieces)), random.choice(_SHOWING))
    return "".join(pieces)


awkward_names = st.randoms(use_true_random=False).map(awkward_name)


def check_post(part, dialect, *, also=()):
    """`also` names the tags that the GM switched on or typed."""
    source = part.source
    assert not part.problems
    check_accepted(part, dialect)
    if dialect in engine_checks.ENGINES:
        text = _OUR_LINK.sub(" ", source)
        assert not engine_checks.links_made_by(dialect, text), source
    assert not re.search(rf"[^\W_]{JOINER}[^\W_]", source), source
    _check_tags(_tags_and_text(source, dialect), STOCK_TAGS[dialect] | set(also), dialect)
    if dialect == "discourse":
        kinds = {re.sub("_(open|close)$", "", token.type) for token in _markdown(source)}
        assert kinds <= set(_MARKDOWN.split()), source
    shown = shown_text(part.html)
    assert not _REPLACED.findall(_ADDRESS.sub("", shown)), source
    if dialect != "discourse":
        # What is left of the source without its tags is what the preview shows.
        left = "".join(_data(token) for token in _tokens(source))
        assert "".join(left.split()) == "".join(shown_text(part.html, titles=False).split()), source


def check_accepted(part, dialect):
    """The engine takes the post and shows none of its own tags raw. Holds for a GM's markup too."""
    assert part.length <= part.limit
    if dialect in engine_checks.ENGINES:
        assert engine_checks.length_on(dialect, part.source) == part.length, part.source
        assert not engine_checks.tag_faults(dialect, part.source), part.source
    if dialect == "mybb":
        assert engine_checks.images_on_mybb(part.source) <= 10, part.source


def _check_tags(source, allowed, dialect):
    stack = []
    tokens = _tokens(source)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        kind, name = token[:2]
        if name is None:
            continue
        assert name in allowed, source
        assert token[3].lstrip("[/").startswith(name), source
        if name == "hr" and dialect not in {"xenforo", "vbulletin"}:
            assert kind == bbcode.Parser.TOKEN_TAG_START, source
        elif kind == bbcode.Parser.TOKEN_TAG_START:
            assert name not in stack, f"a tag inside itself: {source}"
            assert name in _INLINE or not _INLINE.intersection(stack), f"a block inline: {source}"
            assert name == "hr" or following[1] != name, f"an empty pair: {source}"
            stack.append(name)
        else:
            assert stack[-1:] == [name], source
            stack.pop()
    assert not stack, source


def skeleton(source, dialect):
    """The post's markup without its text."""
    tags = [token[:2] for token in _tokens(_tags_and_text(source, dialect)) if token[1]]
    if dialect == "discourse":
        tags += [token.type for token in _markdown(source) if token.type != "text"]
    return tags


def shown_text(html, *, titles=True):
    """The text of a preview. It also checks that the HTML is well nested and only ours."""
    reader = _PreviewReader(titles)
    reader.feed(html)
    reader.close()
    assert not reader.stack, html
    return "".join(reader.text)


class _PreviewReader(HTMLParser):
    ELEMENTS = "b i u s sup sub mark font span div cite table tr td th details summary"

    def __init__(self, titles):
        super().__init__()
        self.titles, self.stack, self.text = titles, [], []

    def handle_starttag(self, tag, attrs):
        assert {name for name, _ in attrs} <= {"class", "color", "title", "open"}
        assert re.fullmatch(r"post-[a-z]+", dict(attrs).get("class", "post-none"))
        self.text.append("\n" if tag in {"br", "hr", "div", "td", "th", "summary"} else "")
        if tag not in {"br", "hr"}:
            assert tag in self.ELEMENTS.split()
            self.stack.append(tag)

    def handle_endtag(self, tag):
        assert self.stack.pop() == tag
        self.text.append("\n" if tag in {"div", "table"} else "\ufeff" * self.titles)

    def handle_data(self, data):
        if self.titles or "summary" not in self.stack:
            self.text.append("\ufeff" * (self.titles and bool(self.stack)) + data)


def _data(token):
    return "" if token[1] else token[3]


def _tokens(source):
    return _TOKENIZER.tokenize(source)


def _tags_and_text(source, dialect):
    """In Markdown, a link's brackets are not a tag, so only the text that it leaves is read."""
    if dialect != "discourse":
        return source
    pieces = _OWN_LINE.split(source)
    pieces[::2] = (
        "\n"
        + "".join(token.content for token in _markdown(piece) if token.type == "text")
        .replace('"', "")
        .replace("'", "")
        for piece in pieces[::2]
    )
    return "".join(pieces)


def _markdown(source):
    for token in _MARKDOWN_PARSER.parse(_OWN_LINE.sub("", source)):
        yield token
        yield from token.children or ()


_MARKDOWN_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_TOKENIZER = bbcode.Parser(install_defaults=False)
for _name in _ANY_TAG:
    _TOKENIZER.add_simple_formatter(_name, "")
