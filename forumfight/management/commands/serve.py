import ctypes
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _
from waitress.server import create_server

from forumfight import data_folder
from forumfight.backups.daily import backing_up_daily
from forumfight.backups.schema import from_the_future
from forumfight.housekeeping import keeping_house
from forums.quotas.lanes import THREADS
from forums.services.accounts import invitation_create, server_has_host

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
# The threads share one interpreter, and beside a long job a page waits this long after each query.
SWITCH_SECONDS = 0.001
M_ARENA_MAX = -8  # from glibc's malloc.h
CONNECTIONS = 400
LARGEST_REQUEST = 256 * 1024 * 1024
START_UP_LOCK = 0xF16  # Any number, as long as every process uses the same.


class Command(BaseCommand):
    help = "Bring the database up to date and serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST, help="default: %(default)s")
        parser.add_argument(
            "--port", type=int, default=DEFAULT_PORT, help="default: %(default)s; 0 takes any"
        )
        parser.add_argument("--demo", action="store_true", help="add example forums, once")

    def handle(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        listener = listen(host, port)
        with data_folder.lock(data_folder.SERVING):  # Only a sign: servers may share a folder.
            self.serve(listener, demo=demo)

    def serve(self, listener: socket.socket, *, demo: bool) -> None:
        local = _local_address(listener)
        with _one_start_at_a_time():
            self._migrate()
            call_command("clearsessions")
            call_command("collectstatic", interactive=False, verbosity=0)
            if demo:
                from forumfight.demo import install_demo

                self.stdout.write(install_demo())
        self.stdout.write(_("Data folder: %(folder)s") % {"folder": settings.DATA_FOLDER})
        page = self.first_page(local)
        connection.close()
        data_folder.remember_address(local)

        _prepare_for_threads()
        server = create_server(get_wsgi_application(), sockets=[listener], **_server_options())
        # Waitress lets running requests finish when it meets SystemExit. SIGBREAK is Windows' own.
        for stop in {signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)}:
            signal.signal(stop, lambda *_signal: sys.exit())
        self.stdout.write(_("Forumfight is running at %(address)s/") % {"address": local})
        self.ready(page)
        self.stdout.flush()
        with backing_up_daily(), keeping_house():
            server.run()

    def first_page(self, local: str) -> str:
        """The front page or, on a new server, a link for the first account, which is printed."""
        address = settings.PUBLIC_URL or local
        if server_has_host():
            return f"{address}/"
        link = address + invitation_create(forum=None)
        self.stdout.write(_("Create the first account: %(link)s") % {"link": link})
        return link

    def ready(self, page: str) -> None:
        """The moment at which `start` opens the browser."""

    def _migrate(self) -> None:
        if from_the_future(MigrationRecorder(connection).applied_migrations()):
            raise CommandError(
                _("A newer Forumfight has used this database. Upgrade, or restore a backup.")
            )
        call_command("migrate", interactive=False, verbosity=0, stdout=self.stdout)


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a second copy stops before it touches the database."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(
            _("Cannot listen on %(host)s, port %(port)s: %(cause)s. Try another --host or --port.")
            % {"host": host, "port": port, "cause": error}
        ) from error


def _local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def _one_start_at_a_time() -> Iterator[None]:
    """Several servers may share one PostgreSQL, and only one may migrate it."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [START_UP_LOCK])
    try:
        yield
    finally:
        connection.close()  # The lock ends with the connection.


def _prepare_for_threads() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    # Or each thread gets a heap of its own, and keeps the most that it has ever needed.
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc does so, and has this function.
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _server_options() -> dict[str, Any]:
    options: dict[str, Any] = {
        "threads": THREADS,
        "connection_limit": CONNECTIONS,
        "asyncore_use_poll": True,
        "max_request_body_size": LARGEST_REQUEST,
        "ident": "forumfight",
        # Should a proxy forget X-Forwarded-Proto, the redirect to HTTPS must not loop.
        "url_scheme": urlsplit(settings.PUBLIC_URL).scheme or "http",
    }
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options
