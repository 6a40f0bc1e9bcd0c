"""The GM's wordings for an outcome of a check: one a line, in the row's `text`."""

from combat.systems.custom.rules.definition import Row
from forums.errors import Refusal
from forums.names import Name
from forums.text import paragraphs
from forums.wordings.filling import filled, text_of
from forums.wordings.placeholders import check_wording

PLACES = ("actor", "outcome")


def worded(row: Row, name: Name, turn: int) -> str:
    """The wordings take turns. With none that suits the name, the outcome's own word serves."""
    sentences = (
        filled(line, {"actor": name, "outcome": row.outcome}) for line in paragraphs(row.text)
    )
    usable = [text_of(each) for each in sentences if each]
    return usable[turn % len(usable)] if usable else row.outcome


def slip_in(text: str, language: str) -> str:
    try:
        for line in paragraphs(text):
            check_wording(line, PLACES, language)
    except Refusal as refusal:
        return str(refusal)
    return ""
