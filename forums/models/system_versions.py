from django.db import models
from django.utils import timezone

from forums.models.forums import Forum


class SystemVersion(models.Model):
    """A forum's own system as it was published once. It is never changed."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="system_versions")
    number = models.PositiveIntegerField()  # from 1, with no gaps
    definition = models.JSONField()
    # A name and no key: the version outlives the account.
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-number",)
        constraints = (
            models.UniqueConstraint(fields=("forum", "number"), name="system_version_once"),
        )

    def __str__(self) -> str:
        return f"{self.forum}, {self.number}"
