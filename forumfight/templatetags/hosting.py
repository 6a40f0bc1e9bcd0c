from django import template
from django.conf import settings
from django.utils import timezone

from forumfight import environment
from forumfight.backups.daily import daily_backups
from forumfight.backups.saving import backups_folder

register = template.Library()


@register.simple_tag
def command_name() -> str:
    """What the host of this server types before `backup` or `reset-link`."""
    return environment.command_name()


@register.inclusion_tag("accounts/_backups.html")
def backups() -> dict[str, object]:
    """For the host only: it names a folder on the server."""
    made = daily_backups()
    return {
        "last": made[-1] if made else None,
        "now": timezone.now(),
        "kept": settings.BACKUPS_KEPT,
        "folder": backups_folder(),
    }
