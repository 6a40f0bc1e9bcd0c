from itertools import count

from combat.tournaments.rules.formats import FORMATS
from combat.tournaments.services import tournament_create

NUMBERS = count(1)


def make_tournament(forum, characters, *, kind="knockout", **details):
    """The characters fill the bracket in the order given, unless `by_hand` is empty."""
    unplaced, filled = iter(characters), FORMATS[kind].filled_slots(len(characters))
    usual = {
        "title": f"Cup {next(NUMBERS)}",
        "by_hand": [next(unplaced) if is_filled else None for is_filled in filled],
    }
    return tournament_create(
        forum=forum, kind=kind, characters=characters, author="gm", **usual | details
    )
