import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('forums', '0003_departed'),
    ]

    operations = [
        migrations.CreateModel(
            name='Staging',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('began_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('forum', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='staging', to='forums.forum')),
            ],
        ),
    ]
