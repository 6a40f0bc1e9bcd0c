"""Taking attempts back. They stay in the log, with their dice and the reason."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from characters.ledger.grants import grant_reverse
from characters.sheets.locking import forum_lock
from characters.sheets.pools import pools_change
from combat.models import Attempt, CheckEntry


@transaction.atomic
def attempts_take_back(
    *, entry: CheckEntry, attempts: Iterable[Attempt], author: str, reason: str
) -> None:
    """Their gains and losses are reversed, once. They no longer count towards a weekly limit."""
    forum = entry.forum
    forum_lock(forum)
    standing = Attempt.objects.standing().filter(entry=entry, pk__in=[it.pk for it in attempts])
    for attempt in standing.select_related("character__forum"):
        if attempt.grant and (grant := forum.grants.filter(number=attempt.grant).first()):
            grant_reverse(grant=grant, author=author, reason=reason)
        amounts = {gain.key: -gain.amount for gain in attempt.result.gains if gain.is_pool}
        if amounts and attempt.character:
            pools_change(character=attempt.character, amounts=amounts, author=author, reason=reason)
        attempt.taken_back_at, attempt.taken_back_by = timezone.now(), author
        attempt.reason = reason
        attempt.save()
