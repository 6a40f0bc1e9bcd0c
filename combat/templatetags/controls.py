"""The round's controls and dice. A page has hundreds, so they are written without templates."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import add
from typing import NamedTuple

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from combat.drafting.controls import Control
from combat.drafting.fields import TICKED
from combat.drafting.preview import DieField

register = template.Library()

SHAPES = frozenset({4, 6, 8, 10, 12, 20, 100})
# Most controls are drawn the same from one keystroke to the next.
REMEMBERED = 512


class Worded(NamedTuple):
    """All that a control's HTML depends on, in the reader's language."""

    kind: str
    name: str
    label: str
    value: str
    default: str
    placeholder: str
    options: tuple[tuple[str, str], ...]
    caption: str
    width: str
    is_wrong: bool


@register.simple_tag
def controls(asked: Iterable[Control]) -> SafeString:
    return _joined(_control(_worded(each)) for each in asked)


@register.simple_tag
@lru_cache(maxsize=REMEMBERED)
def die(face: int | None, sides: int | None) -> SafeString:
    shape = f" die-d{sides}" if sides in SHAPES else ""
    return format_html(
        '<span class="die{}" data-face="{}">{}</span>', shape, face or "", face or "?"
    )


@register.simple_tag
def dice(fields: Iterable[DieField], owner: str, fight_id: str) -> SafeString:
    """Blow by blow. Captions stand between the fields, so that no field changes its parent."""
    blows: dict[str, list[DieField]] = {}
    for field in fields:
        blows.setdefault(field.blow, []).append(field)
    pieces: list[SafeString] = []
    for blow, own in blows.items():
        if blow or pieces:
            pieces.append(_caption(blow or _("other dice")))
        pieces += [_die_field(field, owner, fight_id) for field in own]
    return _joined(pieces)


@lru_cache(maxsize=REMEMBERED)
def _caption(blow: str) -> SafeString:
    return format_html('<p class="dice-caption">{}</p>', blow)


def _joined(pieces: Iterable[SafeString]) -> SafeString:
    return reduce(add, pieces, SafeString())


def _die_field(field: DieField, owner: str, fight_id: str) -> SafeString:
    sides, roll = field.die.sides, field.roll
    if roll is None:
        what = f"{owner}: {field.label}, d{sides}"
        face = _die_input(field.name, field.value, sides, what, _("Roll"), bool(field.error))
    elif field.is_replaced:
        face = format_html('<span class="die-rolled">{}</span>', die(roll.face, sides))
    else:
        face = format_html(
            '<a class="die-rolled" href="{}" title="{}">{}<small>№{}</small></a>',
            reverse("combat:replace_roll", args=[fight_id, roll.number]),
            _("Replace the roll"),
            die(roll.face, sides),
            roll.number,
        )
    marks = {
        " is-spare": field.is_spare,
        " is-ahead": field.is_ahead,
        " is-needed": field.is_needed,
    }
    mark = next((mark for mark, applies in marks.items() if applies), "")
    note = _("not used") if field.is_spare else ""
    return _die_slot(field.name, mark, field.reason or field.short_label, face, note)


@lru_cache(maxsize=REMEMBERED)
def _die_slot(name: str, mark: str, label: str, face: SafeString, note: str) -> SafeString:
    return format_html(
        '<div class="die-field{}" id="slot-{}"><span class="die-label">{}</span> {} {}</div>',
        mark,
        name,
        label,
        face,
        note and format_html('<small class="spare">{}</small>', note),
    )


@lru_cache(maxsize=REMEMBERED)
def _die_input(
    name: str, value: str, sides: int, what: str, roll: str, is_wrong: bool
) -> SafeString:
    """The field for a face, and beside it the button that rolls that one die."""
    # The button is always there, so that emptying the field shows it at once.
    return format_html(
        '<span class="die-entry"><input class="die-input{invalid}" {named} value="{value}"'
        ' inputmode="numeric" autocomplete="off" enterkeyhint="go" placeholder="d{sides}"'
        ' data-sides="{sides}" aria-label="{what}"><button class="die-roll" id="roll-{name}"'
        ' name="action" value="roll:{name}" aria-label="{roll} — {what}" title="{roll}">'
        "</button></span>",
        invalid=" is-invalid" * is_wrong,
        named=_named(name, is_wrong),
        name=name,
        value=value,
        sides=sides,
        what=what,
        roll=roll,
    )


def _worded(control: Control) -> Worded:
    return Worded(
        kind="points" if control.budget else control.kind,
        name=control.name,
        label=str(control.label),
        value=control.value,
        default=control.default,
        placeholder=control.placeholder,
        options=tuple((value, str(text)) for value, text in control.options.items()),
        caption=control.caption,
        width=_width(control),
        is_wrong=bool(control.error),
    )


def _width(control: Control) -> str:
    if control.narrow or control.kind == "number":
        return "narrow"
    return "wide" if control.wide else control.kind


@lru_cache(maxsize=REMEMBERED)
def _control(control: Worded) -> SafeString:
    name, label = control.name, control.label
    if control.kind == "buttons":
        return format_html(
            '<div class="segments" id="slot-{}" role="radiogroup" aria-label="{}">{}</div>',
            name,
            label,
            _buttons(control),
        )
    if control.kind == "points":
        return _points(control)
    if control.kind == "flag":
        return format_html(
            '<label class="flag" id="slot-{}"><input type="checkbox" class="form-check-input" {}'
            ' value="{}"{}><span>{}</span></label>',
            name,
            _named(name, control.is_wrong),
            TICKED,
            " checked" * bool(control.value),
            label,
        )
    return format_html(
        '{caption}<div class="control control-{width}" id="slot-{name}">'
        '<label for="{name}">{label}</label>{widget}</div>',
        caption=_heading(control),
        width=control.width,
        name=name,
        label=label,
        widget=_select(control) if control.kind == "select" else _input(control),
    )


def _heading(control: Worded) -> str:
    return control.caption and format_html('<p class="controls-caption">{}</p>', control.caption)


def _points(control: Worded) -> SafeString:
    """Radio buttons in a pile. The chosen one shows, and the next one takes the tap."""
    name, label, budget = control.name, control.label, len(control.options) - 1
    pile = format_html_join(
        "",
        '<label><input type="radio" id="{0}-{1}" name="{0}" value="{2}" aria-label="{3} {4}"{5}>'
        '<span aria-hidden="true">{3}<b>{6}</b></span></label>',
        (
            (
                *(name, points, value, label, text),
                " checked" * (value == control.value),
                "●" * points + "○" * (budget - points),
            )
            for points, (value, text) in enumerate(control.options)
        ),
    )
    return format_html(
        '{}<div class="points" id="slot-{}" role="radiogroup" aria-label="{}">{}</div>',
        _heading(control),
        name,
        label,
        pile,
    )


def _buttons(control: Worded) -> SafeString:
    return format_html_join(
        "",
        '<label><input type="radio" id="{0}-{1}" name="{0}" value="{1}"{2}>'
        "<span>{3}</span></label>",
        (
            (control.name, value, " checked" * (value == control.value), text)
            for value, text in control.options
        ),
    )


def _select(control: Worded) -> SafeString:
    options = (
        (value, " selected" * (value == control.value), text) for value, text in control.options
    )
    return format_html(
        '<select class="form-select{}" {}>{}</select>',
        " is-invalid" * control.is_wrong,
        _named(control.name, control.is_wrong),
        format_html_join("", '<option value="{}"{}>{}</option>', options),
    )


def _input(control: Worded) -> SafeString:
    return format_html(
        '<input class="form-control{}" {} value="{}" data-default="{}" autocomplete="off"'
        ' inputmode="{}"{}>',
        " is-invalid" * control.is_wrong,
        _named(control.name, control.is_wrong),
        control.value,
        control.default,
        "numeric" if control.kind == "number" else "text",
        control.placeholder and format_html(' placeholder="{}"', control.placeholder),
    )


def _named(name: str, is_wrong: bool) -> SafeString:
    if not is_wrong:
        return format_html('id="{0}" name="{0}"', name)
    return format_html('id="{0}" name="{0}" aria-invalid="true" aria-describedby="{0}-error"', name)
