from django import template

from forumfight import environment

register = template.Library()


@register.simple_tag
def command_name() -> str:
    """What the host of this server types before `backup` or `reset-link`."""
    return environment.command_name()
