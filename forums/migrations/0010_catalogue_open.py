from django.db import migrations, models

LABEL = "Let players browse the catalogue"


class Migration(migrations.Migration):
    dependencies = [("forums", "0009_ledger")]

    # A catalogue that was written for GMs alone stays closed until they open it.
    operations = [
        migrations.AddField(
            model_name="forum",
            name="catalogue_open",
            field=models.BooleanField(default=False, verbose_name=LABEL),
        ),
        migrations.AlterField(
            model_name="forum",
            name="catalogue_open",
            field=models.BooleanField(default=True, verbose_name=LABEL),
        ),
    ]
