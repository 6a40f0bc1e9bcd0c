from typing import Any

from django import template

from combat.models import Tournament
from combat.tournaments.progress import Progress

register = template.Library()


@register.inclusion_tag("tournaments/_of_fight.html")
def tournament_of(fight_id: str) -> dict[str, Any]:
    """For the top of a page of a fight that belongs to one."""
    if not (tournament := Tournament.objects.filter(fights__public_id=fight_id).first()):
        return {}
    uncounted = {fight.public_id for fight in Progress(tournament).uncounted}
    return {"tournament": tournament, "is_uncounted": fight_id in uncounted}
