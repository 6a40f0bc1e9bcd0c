from django import template
from django.utils.html import format_html

from forums.saving.receipts import KEY
from forums.tokens import new_token

register = template.Library()


@register.simple_tag
def form_key() -> str:
    """Tells this drawing of a form from every other, so it must stay out of cached pieces."""
    return format_html('<input type="hidden" name="{}" value="{}">', KEY, new_token())
