from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('combat', '0008_names'),
    ]

    operations = [
        migrations.AddField(
            model_name='encounter',
            name='title_key',
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name='participant',
            name='label',
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name='participant',
            name='label_key',
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name='participant',
            name='side',
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddIndex(
            model_name='encounter',
            index=models.Index(fields=['forum', 'title_key'], name='fight_by_title'),
        ),
    ]
