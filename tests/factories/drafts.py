from combat.systems.custom.editor.outline import outline_of
from forums.models import SystemDraft


def put_draft(forum, definition):
    """As if the GM had edited the forum's rules into this."""
    values = {"outline": outline_of(definition), "based_on": forum.system_version, "history": []}
    SystemDraft.objects.update_or_create(forum=forum, defaults=values)
