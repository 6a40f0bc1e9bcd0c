"""Fight files on disk, for the commands."""

from pathlib import Path

from django.core.management import CommandError
from django.utils.translation import gettext as _

from combat.rules.fight_file import Replay, read_document, replay
from combat.systems.base import referees
from forums.errors import Refusal
from forums.limits import MAX_FIGHT_FILE_BYTES
from forums.text import one_line

REFUSED = 2


def replay_file(path: str | Path) -> Replay:
    try:
        with Path(path).open("rb") as file:
            return replay(read_document(file.read(MAX_FIGHT_FILE_BYTES + 1)), referees())
    except OSError as error:
        cause = _("the file cannot be read (%(cause)s)") % {"cause": error.strerror}
    except Refusal as refusal:
        cause = str(refusal)
    raise CommandError(one_line(f"{path}: {cause}"), returncode=REFUSED)
