"""Translation, the one piece of Django that the pure packages may use."""

from typing import TYPE_CHECKING

from django.utils.translation import (
    get_language,
    gettext,
    gettext_lazy,
    ngettext,
    pgettext,
    pgettext_lazy,
)

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise as Phrase
else:
    Phrase = str

__all__ = [
    "Phrase",
    "gettext",
    "gettext_lazy",
    "is_russian",
    "ngettext",
    "pgettext",
    "pgettext_lazy",
]


def is_russian() -> bool:
    """Whether the active language is the one in which names have cases."""
    return get_language() == "ru"
