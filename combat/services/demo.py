"""Fights for the demo forums, played through the same services as a GM's."""

from collections.abc import Sequence

from characters.ledger.counters import counters_of
from characters.models import Beast, Character
from characters.sheets.aftermath import SPARED
from characters.sheets.fighters import beast_fighter, character_fighter
from characters.systems import sheet_system
from combat.drafting.preview import RoundPreview
from combat.models import Encounter, Tournament
from combat.services.drafts import draft_of
from combat.services.encounters import Entrant, encounter_create
from combat.services.locking import locked
from combat.services.rolling_out import fight_roll_out
from combat.services.rounds import round_mark_posted, round_roll_and_resolve
from combat.tournaments.prizes import Prize
from combat.tournaments.rolling_out import tournament_roll_out
from combat.tournaments.services import tournament_create, tournament_mark_posted
from combat.wordings.outcomes import outcomes_of
from combat.wordings.services import wordings_set
from forums.models import Forum


def populate(forum: Forum, characters: Sequence[Character]) -> None:
    """A fight that is over, one under way, a pack and a boss about to attack, and a tournament."""
    _own_wording(forum)
    _tournament(forum, characters[:4])
    _ambush(forum, characters[:2])
    _boss_fight(forum, characters[:4])
    with locked(_fight(forum, characters[:2])) as finished:
        fight_roll_out(preview=RoundPreview(finished, draft_of(finished)), on_death=SPARED)
        round_mark_posted(encounter=finished, rounds=finished.log, url="")
    with locked(_fight(forum, characters[2:4])) as running:
        # No demo character can fall to a single round.
        round_roll_and_resolve(preview=RoundPreview(running, draft_of(running)))


def _own_wording(forum: Forum) -> None:
    added = "Зрители ахают: {кто} атакует {чем}, и {цель} отшатывается ({итог})"
    for entry in outcomes_of(forum):
        if entry.key == "hit":
            wordings_set(forum=forum, entry=entry, wordings=[*entry.wordings, added])


def _tournament(forum: Forum, characters: Sequence[Character]) -> None:
    """The semi-finals are played, and the final waits."""
    counters, titles = list(counters_of(forum)), list(sheet_system(forum).prize_titles)
    prize = Prize(
        place=1,
        title=titles[0] if titles else "",
        amounts=dict.fromkeys(counters[:1], 1),
        words="место у огня на всю зиму",
    )
    tournament = tournament_create(
        forum=forum,
        title="Зимний турнир",
        kind=Tournament.Kind.KNOCKOUT,
        characters=characters,
        author=forum.memberships.get().user.get_username(),
        prizes=[prize],
    )
    tournament_roll_out(tournament=tournament)
    tournament_mark_posted(tournament=tournament)


def _ambush(forum: Forum, characters: Sequence[Character]) -> None:
    if beast := forum.beast_set.first():
        pack = [Entrant(beast_fighter(beast), "2", aim=Beast.Aim.RANDOM, naming=beast.naming)] * 3
        party = [Entrant(character_fighter(each), "1", each) for each in characters]
        encounter_create(forum=forum, entrants=[*party, *pack])


def _boss_fight(forum: Forum, characters: Sequence[Character]) -> None:
    for boss in forum.beast_set.filter(build__has_key="extra_attacks"):
        party = [Entrant(character_fighter(each), "1", each) for each in characters]
        enemy = Entrant(beast_fighter(boss), "2", aim=boss.aim, naming=boss.naming)
        encounter_create(forum=forum, entrants=[*party, enemy])


def _fight(forum: Forum, characters: Sequence[Character]) -> Encounter:
    entrants = [
        Entrant(character_fighter(character), str(side), character)
        for side, character in enumerate(characters, start=1)
    ]
    return encounter_create(forum=forum, entrants=entrants)
