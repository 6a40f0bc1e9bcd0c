from django.apps.registry import Apps
from django.db import migrations

from combat.models.upgrading import fight_upgrade


def upgrade(apps: Apps, schema_editor: object) -> None:
    encounters = apps.get_model("combat", "Encounter").objects
    participants = apps.get_model("combat", "Participant").objects
    for key in list(encounters.values_list("pk", flat=True)):
        encounter = encounters.get(pk=key)
        fight_upgrade(encounter, participants, revealed=encounter.revealed)


class Migration(migrations.Migration):
    """On its own, because PostgreSQL alters no table in the transaction that fills it."""

    dependencies = [("combat", "0003_fighters_history")]
    operations = [migrations.RunPython(upgrade)]
