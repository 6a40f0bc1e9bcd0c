"""Bringing a tournament's fights, places and prizes into line with its bracket."""

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from characters.sheets.fighters import character_fighter
from characters.sheets.locking import forum_lock
from characters.sheets.reading import Sheets
from combat.models import Encounter, Seat
from combat.services.encounters import Entrant, encounter_create
from combat.tournaments.awarding import award_settle
from combat.tournaments.prizes import prizes_of
from combat.tournaments.progress import Progress
from combat.tournaments.rules.matches import Match
from combat.tournaments.words import stage_name
from forums.errors import Refusal, refusals_at
from forums.models import Forum


@transaction.atomic
def tournament_advance(*, key: int) -> list[str]:
    """Call it after anything that bears on the bracket. Calling it again does no harm.

    A fight that cannot be made is no reason to refuse the round before it, so the causes are
    returned, and the match stays due.
    """
    forum = Forum.objects.get(tournaments=key)
    forum_lock(forum)  # Fights and prizes need it anyway, so it serves as the tournament's lock.
    tournament = forum.tournaments.get(pk=key)
    progress = Progress(tournament)
    places = {} if tournament.called_off else progress.bracket.places
    tournament.finished_at = (tournament.finished_at or timezone.now()) if places else None
    tournament.version += 1
    tournament.uncounted = [fight.pk for fight in progress.uncounted]
    tournament.save(update_fields=["finished_at", "version", "uncounted"])
    prizes = prizes_of(tournament)
    for number, seat in progress.seats.items():
        if seat.place != places.get(number):
            seat.place = places.get(number)
            seat.save(update_fields=["place"])
        prize = prizes.get(seat.place) if seat.place and not seat.withdrew_at else None
        award_settle(tournament=tournament, seat=seat, prize=prize)
    _drop_needless_fights(progress)
    return _make_due_fights(progress) if tournament.is_running else []


def uncounted_note(*, forum: Forum) -> None:
    """For a forum whose fights have just got new keys, from an archive."""
    for tournament in forum.tournaments.all():
        tournament.uncounted = [fight.pk for fight in Progress(tournament).uncounted]
        tournament.save(update_fields=["uncounted"])


def is_untouched(fight: Encounter) -> bool:
    """Whether deleting it would lose nothing that anybody rolled, typed or set."""
    details = (fight.notes, fight.thread_url, fight.dice_thread_url, fight.deadline)
    if any(details) or fight.players_act:
        return False
    return fight.is_deletable and not fight.drafts.filter(touched=True).exists()


def _drop_needless_fights(progress: Progress) -> None:
    """One whose fighters may yet meet is kept, since a reopened fight mostly ends as before."""
    tournament, bracket = progress.tournament, progress.bracket
    needless = [
        fight.key
        for fight in progress.results
        if not fight.is_over
        and (
            not tournament.is_running
            or (fight.key not in bracket.counted and fight.pair & bracket.out)
        )
    ]
    # A fight that is locked is being touched, and its GM may be waiting for our lock.
    for fight in Encounter.objects.select_for_update(skip_locked=True).filter(pk__in=needless):
        if is_untouched(fight):
            fight.delete()


def _make_due_fights(progress: Progress) -> list[str]:
    causes = []
    for stage, matches in enumerate(progress.bracket.stages):
        for match in matches:
            try:
                if match.status == "due":
                    _make_fight(progress, stage, match)
            except Refusal as refusal:
                causes.append(str(refusal))
    return causes


def _make_fight(progress: Progress, stage: int, match: Match) -> None:
    tournament, forum = progress.tournament, progress.tournament.forum
    seats = [progress.seats[number] for number in match.fighters]
    entrants = [_entrant(forum, seat, side) for seat, side in zip(seats, "12", strict=True)]
    with translation.override(forum.language):
        about = [tournament.title, stage_name(progress, stage).lower()]
        about += [_("fought again")] if match.fights else []
    fight = encounter_create(
        forum=forum,
        entrants=entrants,
        title=f"{' — '.join(seat.character.name for seat in seats)} ({', '.join(about)})",
        terms=forum.game_system.fights.sparing,
    )
    fight.tournament = tournament
    fight.save(update_fields=["tournament"])


def _entrant(forum: Forum, seat: Seat, side: str) -> Entrant:
    character, sheets = seat.character, Sheets(forum)
    character.forum = forum
    with refusals_at(character.name):
        standing = sheets.system.standing(sheets.read(character))
        if not standing.can_fight:
            raise Refusal(_("cannot fight now (%(condition)s).") % {"condition": standing.label})
        return Entrant(character_fighter(character), side, character)
