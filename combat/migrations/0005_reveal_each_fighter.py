from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("combat", "0004_upgrade_fights")]
    operations = [migrations.RemoveField(model_name="encounter", name="revealed")]
