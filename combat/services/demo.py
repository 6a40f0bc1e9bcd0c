"""Fights for the demo forums, played through the same services as a GM's."""

from collections.abc import Sequence

from characters.models import Beast, Character
from characters.sheets.fighters import beast_fighter, character_fighter
from combat.drafting.deaths import SPARED
from combat.drafting.preview import RoundPreview
from combat.models import Encounter
from combat.services.drafts import draft_of
from combat.services.encounters import Entrant, encounter_create
from combat.services.locking import locked
from combat.services.rolling_out import fight_roll_out
from combat.services.rounds import round_mark_posted, round_roll_and_resolve
from forums.models import Forum


def populate(forum: Forum, characters: Sequence[Character]) -> None:
    """One fight that is over, one under way, and a pack and a boss that are about to attack."""
    _ambush(forum, characters[:2])
    _boss_fight(forum, characters[:4])
    with locked(_fight(forum, characters[:2])) as finished:
        fight_roll_out(preview=RoundPreview(finished, draft_of(finished)), on_death=SPARED)
        round_mark_posted(encounter=finished, rounds=finished.log, url="")
    with locked(_fight(forum, characters[2:4])) as running:
        # No demo character can fall to a single round.
        round_roll_and_resolve(preview=RoundPreview(running, draft_of(running)))


def _ambush(forum: Forum, characters: Sequence[Character]) -> None:
    if beast := forum.beast_set.first():
        pack = [Entrant(beast_fighter(beast), "2", aim=Beast.Aim.RANDOM)] * 3
        party = [Entrant(character_fighter(each), "1", each) for each in characters]
        encounter_create(forum=forum, entrants=[*party, *pack])


def _boss_fight(forum: Forum, characters: Sequence[Character]) -> None:
    for boss in forum.beast_set.filter(build__has_key="extra_attacks"):
        party = [Entrant(character_fighter(each), "1", each) for each in characters]
        enemy = Entrant(beast_fighter(boss), "2", aim=boss.aim)
        encounter_create(forum=forum, entrants=[*party, enemy])


def _fight(forum: Forum, characters: Sequence[Character]) -> Encounter:
    entrants = [
        Entrant(character_fighter(character), str(side), character)
        for side, character in enumerate(characters, start=1)
    ]
    return encounter_create(forum=forum, entrants=entrants)
