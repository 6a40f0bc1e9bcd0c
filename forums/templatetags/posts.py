from functools import lru_cache

from django import template
from django.template.defaultfilters import floatformat
from django.utils.translation import get_language, ngettext

from forums.markup.posts import Published

register = template.Library()


@register.filter
def length_in_words(part: Published) -> str:
    if part.unit == "bytes":
        words = ngettext(
            "%(length)s of %(limit)s byte", "%(length)s of %(limit)s bytes", part.limit
        )
    else:
        words = ngettext(
            "%(length)s of %(limit)s character", "%(length)s of %(limit)s characters", part.limit
        )
    language = get_language()
    return words % {
        "length": _grouped(part.length, language),
        "limit": _grouped(part.limit, language),
    }


@lru_cache(maxsize=2_048)
def _grouped(number: int, language: str) -> str:
    return floatformat(number, "0g")
