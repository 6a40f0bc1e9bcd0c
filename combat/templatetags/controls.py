"""The round's controls and dice. A page has hundreds, so they are written without templates."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from combat.questions import TICKED, Control
from combat.worksheet import DieField

register = template.Library()

SHAPES = frozenset({4, 6, 8, 10, 12, 20, 100})


@register.simple_tag
def controls(asked: Iterable[Control]) -> SafeString:
    return mark_safe("".join(map(_control, asked)))


@register.simple_tag
def die(face: int | None, sides: int | None) -> SafeString:
    shape = f" die-d{sides}" if sides in SHAPES else ""
    return mark_safe(f'<span class="die{shape}" data-face="{face or ""}">{face or "?"}</span>')


@register.simple_tag
def die_input(field: DieField, owner: str) -> SafeString:
    """The field for a face, and beside it the button that rolls that one die."""
    what = escape(f"{owner}: {field.label}, d{field.die.sides}")
    html = (
        f'<input class="die-input{" is-invalid" * bool(field.error)}" id="{field.name}"'
        f' name="{field.name}" value="{escape(field.value)}" inputmode="numeric"'
        f' autocomplete="off" enterkeyhint="go" placeholder="d{field.die.sides}"'
        f' data-sides="{field.die.sides}" aria-label="{what}"{_invalid(field)}>'
    )
    # Always there, so that emptying the field brings it back at once. A style hides it till then.
    html += (
        f'<button class="die-roll" id="roll-{field.name}" name="action" value="roll:{field.name}"'
        f' aria-label="{_("Roll")} — {what}" title="{_("Roll")}"></button>'
    )
    return mark_safe(html)


def _control(control: Control) -> str:
    name, label = control.name, escape(str(control.label))
    named = f'id="{name}" name="{name}"{_invalid(control)}'
    invalid = " is-invalid" * bool(control.error)
    match control.kind:
        case "buttons":
            buttons = "".join(
                f'<label><input type="radio" id="{name}-{escape(value)}" name="{name}"'
                f' value="{escape(value)}"{" checked" * (value == control.value)}>'
                f"<span>{escape(str(text))}</span></label>"
                for value, text in control.options.items()
            )
            group = f'id="slot-{name}" role="radiogroup" aria-label="{label}"'
            return f'<div class="segments" {group}>{buttons}</div>'
        case "flag":
            return (
                f'<label class="flag" id="slot-{name}">'
                f'<input type="checkbox" class="form-check-input" {named}'
                f' value="{TICKED}"{" checked" * bool(control.value)}><span>{label}</span></label>'
            )
        case "select":
            options = "".join(
                f'<option value="{escape(value)}"{" selected" * (value == control.value)}>'
                f"{escape(str(text))}</option>"
                for value, text in control.options.items()
            )
            widget = f'<select class="form-select{invalid}" {named}>{options}</select>'
        case "number" | "text":
            keyboard = ' inputmode="numeric"' * (control.kind == "number")
            widget = (
                f'<input class="form-control{invalid}" {named} value="{escape(control.value)}"'
                f' data-default="{escape(control.default)}" autocomplete="off"{keyboard}>'
            )
    width = "narrow" if control.narrow or control.kind == "number" else control.kind
    caption = control.caption and f'<p class="controls-caption">{escape(control.caption)}</p>'
    labelled = f'<label for="{name}">{label}</label>{widget}'
    return f'{caption}<div class="control control-{width}" id="slot-{name}">{labelled}</div>'


def _invalid(field: Control | DieField) -> str:
    return f' aria-invalid="true" aria-describedby="{field.name}-error"' if field.error else ""
