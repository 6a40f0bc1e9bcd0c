"""What stages and places are called, on pages and in posts alike."""

from django.utils.translation import gettext as _

from combat.models import Tournament
from combat.tournaments.progress import Progress


def stage_name(progress: Progress, stage: int) -> str:
    if progress.tournament.kind == Tournament.Kind.ROUND_ROBIN:
        return _("Stage %(number)s") % {"number": stage + 1}
    matches = len(progress.bracket.stages[stage])
    names = {1: _("Final"), 2: _("Semi-final"), 4: _("Quarter-final")}
    return names.get(matches) or _("1/%(matches)s-final") % {"matches": matches}


def place_name(place: int) -> str:
    return {1: _("First place"), 2: _("Second place"), 3: _("Third place")}[place]
