"""Posts saved as a text file, for the commands."""

from argparse import ArgumentParser
from pathlib import Path

from django.utils.translation import gettext as _

from forums.dice.paste import check_paste_size
from forums.errors import Refusal
from forums.limits import MAX_PASTE_BYTES
from forums.text import decode


def add_dice_key(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dice-key", type=int, metavar="K", help="what this forum's dice tags multiply a face by"
    )


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            saved = file.read(MAX_PASTE_BYTES + 1)
    except OSError as error:
        raise Refusal(
            _("The file cannot be read (%(reason)s).") % {"reason": error.strerror}
        ) from error
    check_paste_size(len(saved))
    text = decode(saved)
    if "\0" in text:
        raise Refusal(_("This is not a text file. Save the posts as plain text, in UTF-8."))
    return text
