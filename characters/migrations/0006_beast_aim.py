from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0005_ledger"),
    ]

    operations = [
        migrations.AddField(
            model_name="beast",
            name="aim",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "as I say"),
                    ("random", "at random"),
                    ("weakest", "the weakest"),
                    ("revenge", "whoever hit it last"),
                ],
                max_length=8,
            ),
        ),
    ]
