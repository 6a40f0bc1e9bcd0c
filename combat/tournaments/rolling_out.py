"""Playing a stage on server dice. Each fight is rolled as its own page would roll it."""

import time
from collections.abc import Iterator

from django.utils.translation import gettext as _

from combat.drafting.preview import RoundPreview
from combat.models import Encounter, Tournament
from combat.services.drafts import draft_of
from combat.services.locking import locked
from combat.services.rolling_out import roll_out_rest, roll_out_round
from combat.tournaments.progress import Progress
from forums.database.turns import give_way
from forums.errors import Refusal

SECONDS_AT_ONCE = 10
# Some rules cannot part two fighters, however often they meet.
FIGHTS_A_MATCH = 5


def tournament_roll_out(*, tournament: Tournament, to_the_end: bool = False) -> list[str]:
    """The present stage, or all that is left. It takes its own locks, and says what it left."""
    if tournament.called_off:
        raise Refusal(_("The tournament is called off."))
    remarks: list[str] = []
    ends = time.monotonic() + SECONDS_AT_ONCE
    for done, fight in enumerate(_fights(tournament, to_the_end=to_the_end)):
        if done and time.monotonic() > ends:
            return [*remarks, _("Not all the fights are rolled yet. Press the button again.")]
        if cause := _roll(fight):
            remarks.append(f"{fight.title}: {cause}")
        give_way()
    return [*remarks, *_deadlocks(Progress(tournament))]


def _deadlocks(progress: Progress) -> Iterator[str]:
    for match in progress.bracket.matches:
        if match.status == "running" and len(match.fights) > FIGHTS_A_MATCH:
            advice = _("These two keep drawing. Open the fight, end it, and name the winner.")
            yield f"{progress.fights[match.fights[-1]].title}: {advice}"


def _fights(tournament: Tournament, *, to_the_end: bool) -> Iterator[Encounter]:
    """Each fight once, and then those that its end has made."""
    seen: set[int] = set()
    progress = Progress(tournament)
    stage, passes = progress.bracket.present, 0
    while stage is not None and passes < FIGHTS_A_MATCH:
        fights = [each for each in progress.running(stage) if each.pk not in seen]
        if not fights:
            return
        seen.update(each.pk for each in fights)
        yield from fights
        progress, passes = Progress(tournament), passes + 1
        if to_the_end and progress.bracket.present != stage:
            stage, passes = progress.bracket.present, 0


def _roll(head: Encounter) -> str:
    """Why the fight is still not over, if it is not."""
    try:
        with locked(Encounter.objects.select_related("forum").get(pk=head.pk)) as fight:
            if fight.finished:
                return ""
            try:
                roll_out_round(preview=RoundPreview(fight, draft_of(fight)))
            except Refusal as refusal:  # Caught under the lock, so that its rolls are kept.
                return str(refusal)
        roll_out_rest(encounter=fight)
    except Encounter.DoesNotExist:
        return _("The fight is deleted.")
    except Refusal as refusal:
        return str(refusal)
    return ""
