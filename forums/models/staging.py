from django.db import models
from django.utils import timezone

from forums.models.forums import Forum


class Staging(models.Model):
    """Marks a forum without GMs, which an import is filling or a deletion emptying."""

    forum = models.OneToOneField(Forum, models.CASCADE, related_name="staging")
    began_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Staging of {self.forum}"
