from django.apps.registry import Apps
from django.db import migrations

from combat.models.listing import list_participants, title_key


def fill(apps: Apps, schema_editor: object) -> None:
    encounters = apps.get_model("combat", "Encounter").objects
    participants = apps.get_model("combat", "Participant").objects
    for key in list(encounters.values_list("pk", flat=True)):
        encounter = encounters.get(pk=key)
        encounters.filter(pk=key).update(title_key=title_key(encounter.title))
        list_participants(encounter, participants)


class Migration(migrations.Migration):
    """On its own, because PostgreSQL alters no table in the transaction that fills it."""

    dependencies = [("combat", "0009_listed_fighters")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
