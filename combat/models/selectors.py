from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Subquery

from characters.models import Character
from combat.models import Correction, Draft, Encounter, Participant, Roll, Round, ThreadPost
from forums.database.prepared import prepared
from forums.models import Forum

LATE_FIGHTS = 8


def uncounted_fights(forum: Forum) -> set[int]:
    """The keys of tournaments' fights that a change of an earlier result has left no place."""
    lists = forum.tournaments.values_list("uncounted", flat=True) if forum.has_tournaments else ()
    return {key for keys in lists for key in keys}


def with_tally(characters: QuerySet[Character], *, without: Collection[int]) -> QuerySet[Any]:
    """Each character gains `won`, `lost` and `drawn`, in all fights but those with these keys."""
    counts = ~Q(participations__encounter__in=without) if without else Q()
    return characters.annotate(
        **{
            result: Count("participations", filter=counts & Q(participations__result=result))
            for result in Participant.Result.values
        }
    )


def fighting_now(forum: Forum) -> set[int | None]:
    """The keys of the characters who are in a running fight."""
    return _characters_in(forum.encounters.filter(finished=False))


def lately_fought(forum: Forum) -> set[int | None]:
    return _characters_in(forum.encounters.order_by("-moved_at")[:LATE_FIGHTS])


def _characters_in(fights: QuerySet[Encounter]) -> set[int | None]:
    present = Participant.objects.filter(encounter__in=fights.values("pk"))
    return set(present.values_list("character", flat=True))


@prepared
def engagements_elsewhere(encounter: int) -> QuerySet[Participant]:
    """The other running fights of this fight's characters."""
    present = Participant.objects.filter(encounter=encounter).values("character")
    return (
        Participant.objects.filter(encounter__finished=False, character__in=present)
        .exclude(encounter=encounter)
        .select_related("character", "encounter")
        .only("character__name", "encounter__public_id", "encounter__title")
    )


class RecentRounds(NamedTuple):
    latest: list[Round]  # newest first
    oldest_unposted: Round | None


def recent_rounds(encounter: Encounter, count: int) -> RecentRounds:
    since = encounter.round_count - count
    rounds = _later_and_first_unposted(encounter.pk, since) if encounter.round_count else []
    rounds.sort(key=attrgetter("number"))
    if (newest := encounter.just_resolved) in rounds:
        rounds[rounds.index(newest)] = newest
    for each in rounds:
        each.encounter = encounter
    return RecentRounds(
        [each for each in reversed(rounds) if each.number > since],
        next((each for each in rounds if not each.posted), None),
    )


@prepared
def _later_and_first_unposted(encounter: int, number: int) -> QuerySet[Round]:
    """What the rounds hold is not read, since the page has usually kept their words."""
    heads = Round.objects.only(
        "encounter", "number", "fingerprint", "words", "posted", "post_url", "created_at"
    )
    log = heads.filter(encounter=encounter, superseded_by=None)
    first = log.filter(posted=False).order_by("number").values("pk")[:1]
    earlier = heads.filter(pk=Subquery(first), number__lte=number)
    return log.filter(number__gt=number).union(earlier, all=True)


@prepared
def rolls_of_round(encounter: int, number: int) -> QuerySet[Roll]:
    return Roll.objects.filter(encounter=encounter, round=number)


@prepared
def unannounced_corrections(encounter: int) -> QuerySet[Correction]:
    return Correction.objects.filter(encounter=encounter, needs_notice=True).order_by("pk")


@prepared
def drafts_up_to(encounter: int, number: int) -> QuerySet[Draft]:
    return Draft.objects.filter(encounter=encounter, number__lte=number).order_by("number")


@prepared
def thread_posts_to_show(encounter: int, number: int) -> QuerySet[ThreadPost]:
    """Those that wait for this round, and those that have changed since they were taken."""
    shown = Q(is_taken=False, round=number) | Q(needs_notice=True)
    return ThreadPost.objects.filter(shown, encounter=encounter).order_by("number")


def nick_holders(present: Sequence[Participant]) -> list[tuple[str, Participant]]:
    """For each fighter of a fight: their participant there, and those elsewhere that have nicks."""
    return _holders(present, without=Q(nicks=[]))


def account_holders(present: Sequence[Participant]) -> list[tuple[str, Participant]]:
    return _holders(present, without=Q(accounts=[]))


def _holders(present: Sequence[Participant], *, without: Q) -> list[tuple[str, Participant]]:
    fighter_of = {each.character_id: each.fighter for each in present if each.character_id}
    elsewhere = Participant.objects.filter(character__in=list(fighter_of)).exclude(
        Q(pk__in=[each.pk for each in present]) | without
    )
    return [(each.fighter, each) for each in present] + [
        (fighter_of[each.character_id], each) for each in elsewhere if each.character_id
    ]
