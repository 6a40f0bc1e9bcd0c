from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from forumfight import data_folder
from forumfight.management.commands.serve import DEFAULT_HOST, DEFAULT_PORT
from forums.models import User
from forums.services.accounts import user_reset_path


class Command(BaseCommand):
    help = "Print a link that sets a new password. It works once and lasts a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("nickname", nargs="+")

    def handle(self, *, nickname: list[str], **options: Any) -> None:
        user = User.objects.named(" ".join(nickname)).first()
        if user is None:
            raise CommandError(_("Nobody here has this nickname."))
        local = data_folder.last_address() or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
        address = settings.PUBLIC_URL or local
        self.stdout.write(address + user_reset_path(user))
