"""A three-way merge of a form: as it was drawn, as it was sent, and as it would be drawn now."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

DRAWN = "drawn"
KEEP = "keep-"

Values = list[str]  # what a browser sends under one name
Mark = str | Values  # a short digest or, where several boxes can be ticked, the ticked ones
Marks = dict[str, Mark]
Source = forms.BaseForm | tuple[str, "forms.BaseFormSet[Any]"]  # a formset comes with a label


class Shown(NamedTuple):
    """Something that the page shows but does not edit."""

    label: str
    text: str
    stamp: str  # tells one state from another, in any language


@dataclass(frozen=True)
class Difference:
    name: str
    label: str
    saved: str
    typed: str = ""


class Merge:
    """`sources` are unbound, and so hold what is stored now. Bind the same forms to `data`."""

    def __init__(
        self,
        sources: Sequence[Source],
        posted: QueryDict | None,
        *,
        base: Marks | None = None,
        shown: Callable[[], Mapping[str, Shown]] = dict,
    ) -> None:
        parts = [part for source in sources for part in _parts(source)]
        self.data = None if posted is None else posted.copy()
        self.conflicts: list[Difference] = []  # changed by both
        self.news: list[Difference] = []  # changed only by somebody else
        self._shown = shown
        seen = self._seen()
        self.now: Marks = {part.name: part.mark(part.stored) for part in parts} | seen
        self._sent = dict(self.now)
        if posted is not None:
            self._sent |= {part.name: part.mark(part.typed(posted)) for part in parts}
        self.has_base = base is not None
        self.edited = {part.name for part in parts}  # what this user changed, as far as is known
        if self.data is None or base is None:
            return
        for part in parts:
            self._merge(part, self.data, base)
        for name, each in shown().items():
            if base.get(name, seen[name]) != seen[name]:
                self.news.append(Difference(name, each.label, each.text))
        for source in sources:
            for field in _bookkeeping(source):
                self.data.setlist(field.html_name, _stored(field))

    @property
    def drawn(self) -> str:
        """For the page. Whatever it shows, it has now told of everything that is stored."""
        return json.dumps(self.now, separators=(",", ":"))

    @property
    def is_as_stored(self) -> bool:
        return self._sent == self.now

    @property
    def sent(self) -> Marks:
        """The page as it was sent. What the save itself has changed is no news to its user."""
        return self._sent | self._seen()

    def has_news_of(self, name: str) -> bool:
        return any(each.name == name for each in self.news)

    def _seen(self) -> Marks:
        return {name: _digest(each.stamp) for name, each in self._shown().items()}

    def _merge(self, part: "_Part", data: QueryDict, base: Marks) -> None:
        typed, stored = part.typed(data), part.stored
        mine, theirs = self._sent[part.name], self.now[part.name]
        drawn = base.get(part.name, part.mark([[] for _field in part.fields]))
        if part.is_left_out(data):
            mine = self._sent[part.name] = drawn
        if mine == drawn or data.get(KEEP + part.name) == "saved":
            part.put(data, stored)
            self.edited.remove(part.name)
        elif isinstance(theirs, list):
            added, removed = set(mine) - set(drawn), set(drawn) - set(mine)
            part.put(data, [sorted((set(theirs) | added) - removed)])
        elif theirs not in (drawn, mine):
            both = Difference(part.name, part.label, part.words(stored), part.words(typed))
            self.conflicts.append(both)
            return
        if theirs not in (drawn, mine):
            self.news.append(Difference(part.name, part.label, part.words(stored)))


def marks_from(drawn: str) -> Marks | None:
    """None for a form that sent no marks, or damaged ones."""
    try:
        marks = json.loads(drawn)
    except (ValueError, RecursionError):
        return None
    if not isinstance(marks, dict):
        return None
    lists = (mark if isinstance(mark, list) else [mark] for mark in marks.values())
    return marks if all(isinstance(each, str) for mark in lists for each in mark) else None


@dataclass(frozen=True)
class _Part:
    """What is merged as one: a field, or a whole formset, whose rows have no names to match."""

    name: str
    label: str
    rows: list[list[forms.BoundField]]

    @property
    def fields(self) -> list[forms.BoundField]:
        return [field for row in self.rows for field in row]

    @property
    def stored(self) -> list[Values]:
        return [_stored(field) for field in self.fields]

    def typed(self, data: QueryDict) -> list[Values]:
        return [
            _stored(field) if _is_left_out(field, data) else _typed(field, data)
            for field in self.fields
        ]

    def is_left_out(self, data: QueryDict) -> bool:
        return all(_is_left_out(field, data) for field in self.fields)

    def put(self, data: QueryDict, values: list[Values]) -> None:
        for field, value in zip(self.fields, values, strict=True):
            data.pop(field.html_name, None)
            if value:
                data.setlist(field.html_name, value)

    def mark(self, values: list[Values]) -> Mark:
        several = len(values) == 1 and isinstance(self.fields[0].field, forms.MultipleChoiceField)
        return sorted(values[0]) if several else _digest(values)

    def words(self, values: list[Values]) -> str:
        each = iter(values)
        rows = [[(field, next(each)) for field in row] for row in self.rows]
        if len(values) == 1:
            return _words(*rows[0][0])
        return "\n".join(
            "; ".join(f"{field.label}: {_words(field, value)}" for field, value in row if value)
            for row in rows
            if row[0][1]
        )


def _parts(source: Source) -> Iterator[_Part]:
    if isinstance(source, tuple):
        label, formset = source
        yield _Part(str(formset.prefix), label, [form.visible_fields() for form in formset])
        return
    for field in source.visible_fields():
        if not field.field.widget.needs_multipart_form:
            yield _Part(field.html_name, str(field.label), [[field]])


def _bookkeeping(source: Source) -> list[forms.BoundField]:
    """Hidden fields that describe what was drawn. After the merge, that is what is stored."""
    if isinstance(source, tuple):
        return list(source[1].management_form)
    return [source["version"]] if "version" in source.fields else []


def _stored(field: forms.BoundField) -> Values:
    """What a browser would send for this field, untouched."""
    widget: Any = field.field.widget
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if field.value() else []
    value = widget.format_value(field.value())
    values = [str(each) for each in (value if isinstance(value, list) else [value or ""])]
    if isinstance(widget, forms.Select) and not widget.allow_multiple_selected:
        offered = list(_choices(field))
        values = [each for each in values if each in offered] or offered[:1]
    return _tidy(values)


def _typed(field: forms.BoundField, data: QueryDict) -> Values:
    value = field.field.widget.value_from_datadict(data, {}, field.html_name)
    if isinstance(value, bool):
        return ["on"] if value else []
    return _tidy(value if isinstance(value, list) else [value or ""])


def _is_left_out(field: forms.BoundField, data: QueryDict) -> bool:
    return bool(field.field.widget.value_omitted_from_data(data, {}, field.html_name))


def _tidy(values: Values) -> Values:
    """Browsers change line ends, and fields strip their text."""
    lines = (value.replace("\r\n", "\n").replace("\r", "\n").strip() for value in values)
    return [value for value in lines if value]


def _choices(field: forms.BoundField) -> dict[str, str]:
    return {str(value): str(label) for value, label in getattr(field.field.widget, "choices", ())}


def _words(field: forms.BoundField, values: Values) -> str:
    if isinstance(field.field.widget, forms.CheckboxInput):
        return _("ticked") if values else _("not ticked")
    choices = _choices(field)
    return ", ".join(choices.get(value, value) for value in values)


def _digest(values: object) -> str:
    return hashlib.blake2b(json.dumps(values).encode(), digest_size=6).hexdigest()
