"""A demo forum's checks, with an entry or two in their log."""

from collections.abc import Sequence

from characters.models import Character
from combat.systems.custom.checks.dice import CheckDice
from combat.systems.custom.checks.ready import check_add_ready
from combat.systems.custom.checks.services import check_roll, check_store
from combat.systems.custom.checks.surroundings import Surroundings
from forums.models import Forum


def keep_checks(forum: Forum, characters: Sequence[Character], author: str) -> None:
    knack = Surroundings(forum).knacks[1].key
    hunt, herbs, _against = (
        check_add_ready(forum=forum, key=key, knack=knack)
        for key in ("hunt", "gathering", "against")
    )
    hunt.weekly_limit, hunt.open_to_players = 3, True
    check_store(check=hunt)
    check_roll(check=herbs, characters=characters[:2], dice=CheckDice(rest="server"), author=author)
    check_roll(check=hunt, characters=characters[:4], dice=CheckDice(rest="server"), author=author)
    for character in characters:
        character.refresh_from_db()
