from typing import Any

from django import template

from characters.models import Character
from combat.models import Participant
from combat.models.selectors import with_tally

register = template.Library()

LATEST = 20


@register.inclusion_tag("combat/parts/record.html")
def fight_record(character: Character) -> dict[str, Any]:
    fields = ("result", "encounter__public_id", "encounter__title")
    fought = Participant.objects.filter(character=character.pk).order_by("-pk")
    fights = list(fought.values_list(*fields, named=True)[:LATEST])
    if len(fights) < LATEST:
        results = [fight.result for fight in fights]
        tally = {result: results.count(result) for result in ("won", "lost", "drawn")}
    else:
        tally = with_tally(Character.objects.filter(pk=character.pk)).values(
            "won", "lost", "drawn"
        )[0]
    return {"fights": fights, "tally": tally}
