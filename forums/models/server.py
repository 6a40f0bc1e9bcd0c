from django.db import models


class ServerSettings(models.Model):
    """What the host has chosen on their pages. There is one row, or none."""

    # How to reach the host, for an invitation or about a quota.
    contact = models.TextField(blank=True)
    # Only the figures that differ from the defaults, by `Quota`'s names.
    account_quota = models.JSONField(default=dict, blank=True)
    trial_quota = models.JSONField(default=dict, blank=True)
    most_trials = models.PositiveIntegerField(default=500)

    def __str__(self) -> str:
        return "Server settings"

    @classmethod
    def current(cls) -> "ServerSettings":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
