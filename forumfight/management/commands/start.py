import os
import socket
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.utils.translation import gettext as _

from forumfight import data_folder, environment
from forumfight.management.commands import serve

PORTS_TRIED = 20
SECONDS_BETWEEN_LOOKS = 0.5
YES = {"y", "yes", "д", "да"}


class Command(serve.Command):
    help = "Serve on a free port of this computer and open the browser. The launchers run this."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", nargs="?", type=Path, help="a backup to restore first")
        parser.add_argument(
            "--port",
            type=int,
            help=f"the first to try (default: the last, or {serve.DEFAULT_PORT})",
        )
        parser.add_argument("--demo", action="store_true", help="add example forums, once")

    def handle(self, **options: Any) -> None:
        if options["backup"]:
            self._restore(options["backup"])
        while True:
            with data_folder.lock(data_folder.SERVING) as is_first:
                if is_first:
                    self._start(options["port"], demo=options["demo"])
                    return
            if local := data_folder.last_address():
                self._join(local)
                return
            time.sleep(SECONDS_BETWEEN_LOOKS)  # The first copy is still starting, and may fail.

    def ready(self, page: str) -> None:
        self.stdout.write(_("Keep this window open while you play. To stop, close it."))
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

    def _start(self, port: int | None, *, demo: bool) -> None:
        self.stdout.write(_("Starting. The browser will open by itself."))
        self.stdout.flush()
        if port is None:
            # Bookmarks, and the edits that a browser has not sent yet, belong to one port.
            port = urlsplit(data_folder.last_address()).port or serve.DEFAULT_PORT
        data_folder.forget_address()
        self.serve(_listen_from(port), demo=demo)

    def _join(self, local: str) -> None:
        self.stdout.write(_("Forumfight is already running at %(address)s/") % {"address": local})
        webbrowser.open(self.first_page(local))

    def _restore(self, backup: Path) -> None:
        if data_folder.is_served():
            raise CommandError(_("Forumfight is running. Stop it, and try again."))
        question = _("Replace all the data with %(file)s? A copy is kept. Type yes or no:")
        answer = ""
        with suppress(EOFError):
            answer = input(question % {"file": backup.name} + " ")
        if answer.strip().lower() not in YES:
            raise CommandError(_("Nothing was restored."))
        call_command("restore", backup, overwrite=True, stdout=self.stdout)
        settings.SECRET_KEY = environment.secret_key(settings.DATA_FOLDER)  # It came back too.


def _listen_from(first: int) -> socket.socket:
    for port in range(first, first + PORTS_TRIED):
        with suppress(OSError, OverflowError, CommandError):
            # Windows and macOS would give us 127.0.0.1 on a port where another program listens
            # on every address. This socket never listens, so no firewall asks about it.
            with socket.socket() as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
                probe.bind(("", port))
            return serve.listen(serve.DEFAULT_HOST, port)
    return serve.listen(serve.DEFAULT_HOST, 0)
