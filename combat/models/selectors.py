from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet

from characters.models import Character
from combat.models import Encounter, Participant


def with_tally(characters: QuerySet[Character]) -> QuerySet[Any]:
    """Each character gains `won`, `lost` and `drawn`."""
    return characters.annotate(
        **{
            result: Count("participations", filter=Q(participations__result=result))
            for result in Participant.Result.values
        }
    )


def engagements(
    characters: Iterable[Character], *, besides: Encounter | None = None
) -> list[Participant]:
    """The running fights that these characters are already in."""
    running = Participant.objects.filter(
        character__in=[each.pk for each in characters], encounter__finished=False
    )
    others = running.exclude(encounter=besides) if besides else running
    return list(
        others.select_related("character", "encounter").only(
            "character__name", "encounter__public_id", "encounter__title"
        )
    )


def nick_holders(present: Sequence[Participant]) -> list[tuple[str, Participant]]:
    """For each fighter of a fight: their participant there, and those elsewhere that have nicks."""
    fighter_of = {each.character_id: each.fighter for each in present if each.character_id}
    elsewhere = Participant.objects.filter(character__in=list(fighter_of)).exclude(
        Q(pk__in=[each.pk for each in present]) | Q(nicks=[])
    )
    return [(each.fighter, each) for each in present] + [
        (fighter_of[each.character_id], each) for each in elsewhere if each.character_id
    ]
