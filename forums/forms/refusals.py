from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import ValidationError

from forums.errors import Refusal


@contextmanager
def refusal_as_error() -> Iterator[None]:
    """For a field's or a form's cleaning, where a refusal is shown as any other error."""
    try:
        yield
    except Refusal as refusal:
        raise ValidationError(str(refusal)) from refusal
