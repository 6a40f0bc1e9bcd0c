"""Nicknames are now compared without their invisible characters."""

from django.apps.registry import Apps
from django.db import migrations

from forums.text import search_key
from forums.tokens import token_digest


def digest_again(apps: Apps, schema_editor: object) -> None:
    users = apps.get_model("forums", "User").objects
    for pk, username, old in list(users.order_by("pk").values_list("pk", "username", "name_digest")):
        new = token_digest(search_key(username))
        # An account that now looks like another keeps its digest, and signs in by exact spelling.
        if new != old and not users.filter(name_digest=new).exists():
            users.filter(pk=pk).update(name_digest=new)


class Migration(migrations.Migration):
    dependencies = [("forums", "0004_staging")]

    operations = [migrations.RunPython(digest_again, migrations.RunPython.noop)]
