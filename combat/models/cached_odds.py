from django.db import models

from combat.models.encounters import Encounter
from forums.models import Forum


class CachedOdds(models.Model):
    """Odds that were worked out once. Any row may be deleted: it is only worked out again."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="cached_odds")
    # Empty for the lab's studies and the forecasts, of which a forum keeps only the latest.
    encounter = models.ForeignKey(Encounter, models.CASCADE, null=True, related_name="cached_odds")
    key = models.CharField(max_length=100, unique=True)
    result = models.JSONField()

    def __str__(self) -> str:
        return self.key
