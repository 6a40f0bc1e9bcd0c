"""A tag as it is written on some other forum, respelled for this one."""

import re
from collections.abc import Iterator

from forums.markup import literal
from forums.markup.grammars import Grammar
from forums.markup.style import PostStyle
from forums.markup.tags import Tag

_ATTRIBUTE = re.compile(r""" \w+=(?:"([^"]*)"|(\S+))""")
_NUMBER = re.compile(r"([0-9]{1,4}(?:\.[0-9]{1,2})?) ?(px|pt|em|%|)")
# Sizes as percentages of ordinary text.
_PERCENT_OF_WORD = {
    "xx-small": 60,
    "x-small": 70,
    "small": 85,
    "smaller": 85,
    "medium": 100,
    "larger": 120,
    "large": 150,
    "x-large": 175,
    "xx-large": 200,
}
_PERCENT_OF_STEP = {1: 70, 2: 85, 3: 100, 4: 120, 5: 150, 6: 175, 7: 200}
_PERCENT_OF_UNIT = {"px": 100 / 12, "pt": 10, "em": 100, "%": 1}
_SMALLEST_PERCENT = 50  # a bare number below it is taken for pixels


def options_of(tag: Tag) -> str:
    """All that stands between an opening tag's name and its "]"."""
    return tag.source[len(tag.name) + 1 : -1]


def same_meaning(tag: Tag, grammar: Grammar) -> str | None:
    """Options that the engine accepts and that differ from the typed ones by quotes at most."""
    spellings = (options_of(tag), f"={_value(tag)}")
    return next((each for each in spellings if grammar.accepts(tag.name, each)), None)


def nearest_meaning(tag: Tag, grammar: Grammar, style: PostStyle) -> str | None:
    spellings = _stand_ins(tag, grammar, style)
    return next((each for each in spellings if grammar.accepts(tag.name, each)), None)


def _stand_ins(tag: Tag, grammar: Grammar, style: PostStyle) -> Iterator[str]:
    value = _value(tag)
    if tag.name == "url":
        yield f"={literal.address(value)}"
        return  # Without its address, the label would be taken for one.
    if tag.name == "size" and (percent := _percent(value.lower())):
        size = round(style.engine.normal_size * percent / 100)
        yield f"={min(max(size, 1), grammar.largest_size)}{grammar.size_unit}"
    elif tag.name in {"color", "colour"}:
        yield f"=#{value}"
    elif tag.name == "list" and value == "1":
        yield " type=decimal"
    elif tag.name == "quote":
        attribute = _ATTRIBUTE.match(options_of(tag))
        author = attribute[1] or attribute[2] if attribute else value
        if author := literal.attribute(author or "", style.escaping):
            yield f'="{author}"'
    yield ""


def _value(tag: Tag) -> str:
    return tag.value.strip(" \"'")


def _percent(size: str) -> float:
    if not (match := _NUMBER.fullmatch(size)):
        return _PERCENT_OF_WORD.get(size, 0)
    number, unit = float(match[1]), match[2]
    if not unit and number in _PERCENT_OF_STEP:
        return _PERCENT_OF_STEP[int(number)]
    return number * _PERCENT_OF_UNIT[unit or ("px" if number < _SMALLEST_PERCENT else "%")]
