"""What a GM does to a tournament. But for making one, the caller holds `tournament_lock`."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from characters.models import Character
from characters.sheets.locking import forum_lock
from combat.models import Encounter, Seat, Tournament
from combat.services import rolls
from combat.services.locking import locked
from combat.services.rounds import fight_end, round_mark_posted
from combat.tournaments.advancing import is_untouched, tournament_advance
from combat.tournaments.prizes import Prize
from combat.tournaments.progress import STARTERS, Progress
from combat.tournaments.rules.draw import dice_for, slots_drawn
from combat.tournaments.rules.formats import FORMATS
from forums.errors import Refusal, Stale
from forums.models import Forum
from forums.records import dump


@transaction.atomic
def tournament_create(
    *,
    forum: Forum,
    title: str,
    kind: str,
    characters: Sequence[Character],
    author: str,
    prizes: Sequence[Prize] = (),
    by_hand: Sequence[Character | None] = (),
) -> Tournament:
    """`by_hand` are the slots as the GM filled them. Without them the server rolls the draw."""
    forum_lock(forum)
    if forum.character_set.filter(pk__in=[each.pk for each in characters]).count() < len(
        characters
    ):
        raise Refusal(
            _("One of the chosen characters has been deleted, or can no longer be chosen.")
        )
    if not title:
        with translation.override(forum.language):
            title = _("Tournament of %(day)s") % {"day": f"{forum.today():%d.%m.%Y}"}
    # Such is the one that this same form began, if its GM has come Back and changed it.
    if forum.tournaments.filter(title=title, finished_at=None, called_off="").exists():
        raise Refusal(
            _("“%(title)s” is already under way. Call it off, or give this one another name.")
            % {"title": title}
        )
    listed = dict(enumerate(sorted(characters, key=lambda each: each.name_key), start=1))
    if by_hand:
        numbers = {character: number for number, character in listed.items()}
        faces, slots = [], [numbers[each] if each else None for each in by_hand]
    else:
        faces = [rolls.random_face(sides) for sides in dice_for(len(listed))]
        slots = list(slots_drawn(faces, FORMATS[kind].filled_slots(len(listed))))
    tournament = forum.tournaments.create(
        title=title,
        kind=kind,
        draw=faces,
        author=author,
        prizes=[dump(prize, brief=True) for prize in prizes],
    )
    Seat.objects.bulk_create(
        Seat(tournament=tournament, character=character, number=number, slot=slots.index(number))
        for number, character in listed.items()
    )
    _note_use(forum)
    tournament_advance(key=tournament.pk)
    tournament.refresh_from_db()
    return tournament


def _note_use(forum: Forum) -> None:
    forum.has_tournaments = forum.tournaments.exists()
    forum.save(update_fields=["has_tournaments"])


def tournament_lock(tournament: Tournament) -> None:
    """Read it afresh. Its fights are locked before the forum, as they are when one of them ends."""
    list(tournament.fights.select_for_update().order_by("pk").values("pk"))
    forum_lock(forum := tournament.forum)
    tournament.refresh_from_db()
    tournament.forum = forum


def version_check(tournament: Tournament, version: int) -> None:
    if version != tournament.version:
        raise Stale(
            _("The tournament has moved on since this page was opened, so nothing was changed.")
        )


def tournament_describe(
    *, tournament: Tournament, title: str, prizes: Sequence[Prize], author: str
) -> None:
    """If it is over, the prizes that have changed are taken back and given anew."""
    tournament.title, tournament.author = title, author
    tournament.prizes = [dump(prize, brief=True) for prize in prizes]
    tournament.save(update_fields=["title", "author", "prizes"])
    tournament_advance(key=tournament.pk)


def seat_withdraw(*, tournament: Tournament, number: int) -> None:
    """Results stand, a fight under way is lost, and later opponents win without one."""
    progress = Progress(tournament)
    seat = progress.seats.get(number)
    if not (seat and progress.may_withdraw(seat)):
        raise Refusal(_("This fighter is already out of the tournament."))
    seat.withdrew_at = timezone.now()
    seat.save(update_fields=["withdrew_at"])
    for match in progress.bracket.matches:
        if match.status == "running" and number in match.fighters:
            _concede(tournament, match.fights[-1], seat)
    tournament_advance(key=tournament.pk)


def _concede(tournament: Tournament, key: int, seat: Seat) -> None:
    # Conceding another of the seat's fights has advanced the tournament, which may drop this one.
    fight = tournament.fights.filter(pk=key).first()
    if fight is None or is_untouched(fight):
        return
    with translation.override(tournament.forum.language):
        reason = _("%(name)s withdraws from the tournament") % {"name": seat.character.name}
    with locked(fight) as fresh:
        rival = next(each for each in STARTERS if fresh.characters[each] != seat.character)
        fight_end(encounter=fresh, winner=fresh.current.by_id[rival].side, reason=reason)


def seat_bring_back(*, tournament: Tournament, number: int) -> None:
    """A fight that the withdrawal ended stays lost, until the GM reopens it."""
    tournament.seats.filter(number=number).update(withdrew_at=None)
    tournament_advance(key=tournament.pk)


def tournament_call_off(*, tournament: Tournament, reason: str) -> bool:
    """It stays on show if anything is on record, a rolled draw too. Tells whether it is deleted."""
    is_deleted = not tournament.draw and all(map(is_untouched, tournament.fights.all()))
    tournament.called_off = reason
    tournament.save(update_fields=["called_off"])
    tournament_advance(key=tournament.pk)
    if is_deleted:
        tournament.delete()
        _note_use(tournament.forum)
    return is_deleted


def tournament_resume(*, tournament: Tournament) -> None:
    tournament.called_off = ""
    tournament.save(update_fields=["called_off"])
    tournament_advance(key=tournament.pk)


def tournament_mark_posted(*, tournament: Tournament) -> None:
    """The bracket's post gives each result and links to its log, so no other post is owed."""
    for fight in untold_fights(tournament):
        with locked(fight) as fresh:
            round_mark_posted(encounter=fresh, rounds=fresh.log, url="")


def untold_fights(tournament: Tournament) -> QuerySet[Encounter]:
    """Those that are over, and of which no round was ever posted."""
    return tournament.fights.filter(finished=True).exclude(rounds__posted=True)
