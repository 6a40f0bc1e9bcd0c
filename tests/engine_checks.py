"""What phpBB, MyBB, SMF and PunBB would reject, show raw or turn into a link.

These are models of the engines, written apart from the product's own tables. They are not the
engines: each rule was seen on an engine's parser or read in its source.
"""

import re

_TAGS = {
    "phpbb": "b i u color size url email img quote code list *",
    "mybb": "b i u s color size font align url email img quote code list * hr",
    "smf": "b i u s sup sub color size font center left right url email img quote code nobbc "
    "list li * hr table tr td",
    "punbb": "b i u h color colour url email img quote code list *",
}
ENGINES = tuple(_TAGS)
_BLOCKS = {"quote", "code", "list", "*", "h", "center", "left", "right", "table", "hr"}
_INLINE = {"b", "i", "u", "s", "color", "colour", "size", "font", "url", "email"}
_NOT_IN_ITSELF = {"punbb": _INLINE | {"h"}, "mybb": {"b", "i", "u", "s", "size", "url"}}
_SIZE_WORDS = "xx-small x-small small medium large x-large xx-large"
_MYBB_SMILIES = ":) ;) :D :P :( :@ :s :-/ :cool: :heart: :huh: :angel: :rolleyes:"
# An option runs to the first "]" on its line, whatever stands in between.
_TAG = re.compile(r"\[(/?)([a-zA-Z0-9*-]*)((?:=| \w+=).*?)?\]")
_LABEL = r"[0-9A-Za-z\xa0-\ud7ff-]"  # SMF's letters of a domain, among which is the joiner
_LINKS = {
    "phpbb": r"\b(?:www\.|https?://)\S|[\w.+-]@[a-z0-9.-]+\.[a-z]{2}",
    "mybb": r"(?<!\w)(?:(?:www|ftp)\.|https?://)(?:[^/\"\s<\[.]+\.)*\w|^/(?:me|slap) ",
    "smf": rf"{_LABEL}\.(?:com|no|test|рф)(?!{_LABEL})|\b(?:tel|gg|mailto):{_LABEL}|^/me ",
    "punbb": r"(?<![^\s\])])(?:(?:www|ftp)\.|https?://)\w",
}


def length_on(engine, source):
    if engine == "phpbb":
        return sum({'"': 6, "&": 5, "<": 4, ">": 4}.get(sign, 1) for sign in source)
    sent = source.replace("\n", "\r\n")
    return len(sent) if engine == "smf" else len(sent.encode())


def images_on_mybb(source):
    return source.lower().count("[/img]") + sum(map(source.count, _MYBB_SMILIES.split()))


def links_made_by(engine, text):
    """The links and action lines that the engine would make of text that has no tags."""
    return re.findall(_LINKS[engine], text, re.IGNORECASE | re.MULTILINE)


def tag_faults(engine, source):
    """Everything in the tags for which the engine would reject the post, cut it or show it raw."""
    faults, stack = [], []
    for closes, name, option, content in _tags(engine, source):
        if name in {"*", "hr"} and closes:
            faults += ["a needless closer"] * (engine in {"mybb", "smf"} or "list" not in stack)
        elif not closes:
            faults += _misplaced(engine, name, stack)
            if not _understood(engine, name, option, content):
                faults.append(f"[{name}{option}] is not understood")
            stack += [name] * (name not in {"*", "hr"})
        elif option or stack[-1:] != [name]:
            faults.append(f"[/{name}] closes nothing")
        else:
            stack.pop()
    return faults + [f"[{name}] is not closed" for name in stack]


def _tags(engine, source):
    position = 0
    if engine in {"phpbb", "smf"}:  # These two read a name in quotation marks to its end.
        source = re.sub(r'\[quote="[^"\n]*"\]', "[quote=name]", source)
    while match := _TAG.search(source, position):
        closes, name, option = match[1], match[2].lower(), match[3] or ""
        position, content = match.end(), ""
        if name not in _TAGS[engine].split():
            position = position if engine == "punbb" else match.start() + 1
            continue
        if not closes and name in {"code", "img", "nobbc"}:
            content = re.split(rf"(?i)\[/{name}\]", source[position:])[0]
            position += len(content)
        yield closes, name, option, content


def _misplaced(engine, name, stack):
    rules = {
        "inside itself": name in stack and name in _NOT_IN_ITSELF.get(engine, ()),
        "in an inline tag": engine in {"punbb", "smf"} and name in _BLOCKS and _INLINE & {*stack},
        "outside a list": name == "*" and engine != "smf" and "list" not in stack,
        "in a list": engine == "punbb" and name in {"quote", "code", "h"} and "list" in stack,
        "four deep": engine in {"punbb", "phpbb"} and name == "quote" and stack.count(name) > 2,
    }
    return [f"[{name}] {where}" for where, broken in rules.items() if broken]


def _understood(engine, name, option, content):
    value = option[1:].strip('"') if engine == "phpbb" else option[1:]
    if engine == "punbb" and (option == "=" or option.startswith(" ") or "[code]" in content):
        return False
    if name in {"color", "colour"}:
        rgb = value.startswith("rgb(") and engine in {"phpbb", "smf"}
        return rgb or re.fullmatch(r"(?i)[a-z]+|#([0-9a-f]{3}){1,2}", value)
    if name == "size":
        return _is_a_size(engine, value)
    if name in {"url", "img"}:
        address = content or value
        encoded_host = engine == "phpbb" and re.match(r"\w+://[^/]*%", address)
        no_picture = name == "img" and not re.fullmatch(r'https?://[^\s\["]+', content)
        return not (encoded_host or no_picture or (engine == "mybb" and '"' in address))
    if name == "quote":
        return "[" not in value
    if name == "list":
        return not option.startswith("=") if engine == "smf" else value in {"", "1", "a"}
    if name in {"font", "align"}:
        return re.fullmatch(r"[A-Za-z ,]+", value)
    return not option or name in {"code", "email"}


def _is_a_size(engine, value):
    if engine == "phpbb":
        return value.isdigit() and 0 < int(value) <= 200
    number = r"\d+" if engine == "mybb" else r"[1-7]|[1-9]\d?p[xt]|[1-9](\.\d)?em"
    return value in _SIZE_WORDS.split() or re.fullmatch(number, value)
