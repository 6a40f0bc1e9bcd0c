import gc

from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import pre_migrate


class ForumfightConfig(AppConfig):
    name = "forumfight"

    def ready(self) -> None:
        from forumfight.backups.schema import back_up_before_migrating
        from forumfight.checks import public_address

        # At Python's 700, every other request stops to look for garbage that it is about to drop.
        gc.set_threshold(10_000)
        checks.register(public_address, deploy=True)
        # The signal comes once for every app with models; any one of them will do.
        pre_migrate.connect(back_up_before_migrating, sender=apps.get_app_config("forums"))
