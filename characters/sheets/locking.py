from forums.models import Forum


def forum_lock(forum: Forum) -> None:
    """Sheets and the catalogue are checked against each other, so their writers take turns."""
    locked = Forum.objects.select_for_update(no_key=True)
    # Pools mean what the stored rules make of them, and those may have changed a moment ago.
    fresh = locked.values_list("house_rules", "extra_fields", "system_version").get(pk=forum.pk)
    forum.house_rules, forum.extra_fields, number = fresh
    if number != forum.system_version:
        forum.refresh_from_db(fields=["system", "definition", "system_version"])
