"""Names are now compared without their invisible characters."""

from django.apps.registry import Apps
from django.db import migrations

from forums.text import search_key

KEYS = [  # a model, a text, its key, and the fields within which the key is unique
    ("Character", "name", "name_key", ()),
    ("Character", "player_name", "player_key", ()),
    ("Application", "name", "name_key", ()),
    ("Beast", "name", "name_key", ("forum",)),
    ("Entry", "name", "name_key", ("forum", "kind")),
]


def key_again(apps: Apps, schema_editor: object) -> None:
    for model, text, key, unique_within in KEYS:
        rows = apps.get_model("characters", model).objects
        for row in list(rows.order_by("pk").values("pk", text, key, *unique_within)):
            new = {key: search_key(row[text])}
            twins = rows.filter(**new, **{name: row[name] for name in unique_within})
            # One that now looks like another keeps its key, and its next edit asks for a new name.
            if new[key] != row[key] and not (unique_within and twins.exists()):
                rows.filter(pk=row["pk"]).update(**new)


class Migration(migrations.Migration):
    dependencies = [("characters", "0002_comment_is_note")]

    operations = [migrations.RunPython(key_again, migrations.RunPython.noop)]
