"""How every form saves: once, and only what its user changed. docs/forms.md explains it."""

from forums.saving.merging import Merge, Shown
from forums.saving.saves import Save, links_made, saving, saving_slowly, saving_until_redirect

__all__ = [
    "Merge",
    "Save",
    "Shown",
    "links_made",
    "saving",
    "saving_slowly",
    "saving_until_redirect",
]
