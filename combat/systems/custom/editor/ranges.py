"""A row's numbers as GMs write them, such as `1-5`, `11+` or `2, 5, 8`, and back."""

import re
from typing import NamedTuple

from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.phrases import pgettext
from forums.text import one_line, search_key

OTHERWISE = frozenset({"otherwise", "else", "the rest", "иначе", "остальное", "все остальное"})

_WHOLE = r"[-+]?[0-9]{1,10}"
DASHES = str.maketrans("−–—", "---")
_MORE = r"(?:и|или|and|or) (?:больше|более|выше|more|above|higher|up|over)"
_LESS = r"(?:и|или|and|or) (?:меньше|менее|ниже|less|below|lower|under)"
_FORMS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:= ?(?=\D))(?P<exact>.+)|=? ?(?P<only>{_WHOLE})",
        r"(?!up to )(?:от |from )?(?P<low>.+?) (?:до|up to|to) (?P<high>.+)",
        r"(?P<low>.+?) ?(?:\.{2,3}|…) ?(?P<high>.+)",
        rf"(?:от |from )?(?P<low>.+?)(?: ?\+| {_MORE})",
        rf"(?P<high>.+?)(?: ?-| {_LESS})",
        r"(?:от |from |не меньше |at least |>= ?|≥ ?)(?P<low>.+)",
        r"(?:до |up to |to |не больше |at most |<= ?|≤ ?)(?P<high>.+)",
        r"(?:больше |выше |more than |over |above |> ?)(?P<above>.+)",
        r"(?:меньше |ниже |less than |under |below |< ?)(?P<below>.+)",
        rf"(?P<low>{_WHOLE}) ?- ?(?P<high>{_WHOLE}|[^\W\d][^-]*|\(.+\))",
        r"(?P<exact>[^-]+)",
    )
)
_ABOVE, _BELOW = re.compile(r"down\((.+)\) \+ 1"), re.compile(r"up\((.+)\) - 1")


class Span(NamedTuple):
    """Each bound is a formula, or empty where there is none."""

    low: str = ""
    high: str = ""


def is_otherwise(text: str) -> bool:
    return search_key(text) in OTHERWISE


def read_range(text: str) -> list[Span]:
    """One span, or several of plain numbers. Raises a `Refusal`."""
    text = one_line(text).translate(DASHES)
    if not text or is_otherwise(text):
        return [Span()]
    pieces = [piece for piece in re.split(r" ?[,;] ?| (?:или|or|и|and) (?=-?\d)", text) if piece]
    if len(pieces) > 1 and "(" not in text:
        spans = [_span(piece) for piece in pieces]
        if all(not bound or _is_whole(bound) for span in spans for bound in span):
            return spans
        raise Refusal(_("A list holds plain numbers, as in “2, 5, 8” or “1-3, 7”."))
    return [_span(text.rstrip(",; "))]


def _span(text: str) -> Span:
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not found:
        cause = _("Write it as “1-5”, “6”, “11+”, “up to 3”, “from 2 to skill” or “otherwise”.")
        raise Refusal(cause)
    parts = {name: part.strip() for name, part in found.groupdict().items() if part}
    if exact := parts.get("exact") or parts.get("only"):
        return Span(exact, exact)
    if above := parts.get("above"):
        return Span(low=str(int(above) + 1) if _is_whole(above) else f"down({above}) + 1")
    if below := parts.get("below"):
        return Span(high=str(int(below) - 1) if _is_whole(below) else f"up({below}) - 1")
    low, high = parts.get("low", ""), parts.get("high", "")
    if _is_whole(low) and _is_whole(high) and int(low) > int(high):
        cause = _("The smaller number comes first: “%(range)s”.")
        raise Refusal(cause % {"range": write_range([Span(high, low)])})
    return Span(low, high)


def write_range(spans: list[Span]) -> str:
    return ", ".join(map(_written, spans))


def _written(span: Span) -> str:
    low, high = span
    if not low and not high:
        return pgettext("row of a table", "otherwise")
    if low == high:
        return low if _is_whole(low) else f"= {low}"
    if not high:
        if above := _inside(_ABOVE, low):
            return f"> {above}"
        return f"{low}+" if _is_whole(low) else pgettext("row of a table", "from %s") % low
    if not low:
        below = _inside(_BELOW, high)
        return f"< {below}" if below else pgettext("row of a table", "up to %s") % high
    if low.isdecimal() and high.isdecimal() and int(low) < int(high):
        return f"{low}-{high}"
    return pgettext("row of a table", "from %(low)s to %(high)s") % span._asdict()


def _inside(call: re.Pattern[str], formula: str) -> str:
    found = call.fullmatch(formula)
    return found[1] if found and "(" not in found[1] else ""


def _is_whole(text: str) -> bool:
    return bool(re.fullmatch(_WHOLE, text))


def when_of(spans: list[Span], on: str) -> str:
    """The format has no lists of numbers, so a list is a `when`."""
    on = _bracketed(on)
    tests = (
        f"{on} = {low}"
        if low == high
        else " and ".join([f"{on} >= {low}"] * bool(low) + [f"{on} <= {high}"] * bool(high))
        for low, high in spans
    )
    return " or ".join(tests)


def spans_in(test: str, on: str) -> list[Span]:
    """The list that `when_of` made this test from, if it did."""
    name = re.escape(_bracketed(on))
    form = rf"{name} = ({_WHOLE})|(?:{name} >= ({_WHOLE}))?(?: and )?(?:{name} <= ({_WHOLE}))?"
    found = [re.fullmatch(form, piece) for piece in test.split(" or ")]
    spans = [Span(it[1] or it[2] or "", it[1] or it[3] or "") for it in found if it and it[0]]
    return spans if len(spans) > 1 and when_of(spans, on) == test else []


def _bracketed(on: str) -> str:
    # A table rounds down what it looks at.
    return f"down({on})" if not re.fullmatch(r"[\w.]+", on) else on
