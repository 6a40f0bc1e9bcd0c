import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("combat", "0005_reveal_each_fighter"), ("forums", "0001_initial")]
    operations = [
        migrations.RemoveField(model_name="encounter", name="creation_key"),
        migrations.RenameModel(old_name="Reckoning", new_name="CachedOdds"),
        migrations.AlterField(
            model_name="cachedodds",
            name="encounter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cached_odds",
                to="combat.encounter",
            ),
        ),
        migrations.AlterField(
            model_name="cachedodds",
            name="forum",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cached_odds",
                to="forums.forum",
            ),
        ),
    ]
