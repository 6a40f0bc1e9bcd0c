from typing import Any

from django import forms


class AddressInput(forms.TextInput):
    """A browser's own field for addresses refuses one that is typed without https://."""

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"inputmode": "url", "autocapitalize": "off", **(attrs or {})})
