from django.db import models

from forums.models.forums import Forum


class SystemDraft(models.Model):
    """A forum's own system as its GMs are changing it. The editor says what the JSON holds."""

    forum = models.OneToOneField(Forum, models.CASCADE, related_name="system_draft")
    outline = models.JSONField(default=dict)  # empty while the published version is untouched
    based_on = models.PositiveIntegerField(default=0)  # that version's number
    history = models.JSONField(default=list)  # for undoing, oldest first
    clashes = models.JSONField(default=list)  # what was typed over another's edit
    senders = models.JSONField(default=list)  # each open page's last step, and its reply

    def __str__(self) -> str:
        return f"Draft of {self.forum}"
