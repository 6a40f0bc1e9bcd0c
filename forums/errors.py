from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Refusal(ValueError):  # noqa: N818 - it is an answer to the user, not a fault of the program
    """Input that breaks a format, a rule or a limit. The message is ready to show."""

    @property
    def cause(self) -> str:
        """The message without the places that `refusals_at` put before it."""
        return self.__cause__.cause if isinstance(self.__cause__, Refusal) else str(self)


class Stale(Refusal):
    """The form was drawn from an older version of what it changes."""


class WayOn(NamedTuple):
    """An error page's button, which does what its text advises."""

    label: str
    url: str


class Barred(Refusal):
    """By a quota or by the host. If no form shows it, it becomes an error page."""

    def __init__(self, text: str, *, title: str, status: int, way_on: WayOn | None = None) -> None:
        super().__init__(text)
        self.title, self.status, self.way_on = title, status, way_on


@contextmanager
def refusals_at(place: str) -> Iterator[None]:
    """Put `place` in front of any refusal raised inside."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from refusal
