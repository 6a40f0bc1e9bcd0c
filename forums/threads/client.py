"""The only code that connects to another server. It sends no cookie and uses no proxy."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPException
from urllib.parse import urljoin

from django.utils.translation import gettext as _
from urllib3 import HTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, HTTPError, NewConnectionError, ReadTimeoutError

from forums.errors import Refusal
from forums.threads.hosts import Url, checked_addresses

# For all the requests of one press together. The round's page waits 20 s for an answer.
SECONDS = 12.0
MOST_BYTES = 8 * 1024 * 1024
MOST_REDIRECTS = 3
MOST_ADDRESSES = 3
_REDIRECTS = {301, 302, 303, 307, 308}
_HEADERS = {"User-Agent": "Forumfight", "Accept-Encoding": "gzip", "Connection": "close"}


class Missing(Refusal):
    """The forum has nothing at that address."""


def closed() -> Refusal:
    return Refusal(_("The forum does not show this thread to guests, so it cannot be read."))


def changed_format() -> Refusal:
    return Refusal(
        _("The forum answered with something other than posts. It may be closed to programs.")
    )


class Client:
    """Gets pages of one forum, until its time or its bytes are spent."""

    def __init__(self, forum: Url) -> None:
        self.forum = forum
        self._deadline = time.monotonic() + SECONDS
        self._room = MOST_BYTES

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise _too_slow()
        return left

    def get(self, url: Url) -> bytes:
        for _hop in range(MOST_REDIRECTS + 1):
            if url.site != self.forum.site:
                refusal = _("The forum leads to another site, %(host)s, which is not read.")
                raise Refusal(refusal % {"host": url.authority})
            with self._response(url) as response:
                if response.status not in _REDIRECTS:
                    _require_success(response.status)
                    return self._body(response)
                url = Url.read(urljoin(str(url), response.headers.get("Location", "")))
        raise Refusal(_("The forum keeps sending the request on to another address."))

    @contextmanager
    def _response(self, url: Url) -> Iterator[HTTPResponse]:
        try:
            with closing(self._connected(url)) as connection, self._cut_in_time(connection.sock):
                headers = _HEADERS | {"Host": url.authority}
                connection.request("GET", url.target, headers=headers, preload_content=False)
                with closing(connection.getresponse()) as response:
                    yield response
        except Refusal:
            self.seconds_left()
            raise
        except (OSError, HTTPError, HTTPException, ValueError) as error:
            self.seconds_left()
            raise _in_words(error) from error

    def _connected(self, url: Url) -> HTTPConnection:
        addresses = checked_addresses(url, seconds=self.seconds_left())[:MOST_ADDRESSES]
        for address in addresses[:-1]:
            with suppress(ConnectTimeoutError):
                return self._connection(url, address)
        return self._connection(url, addresses[-1])

    def _connection(self, url: Url, address: str) -> HTTPConnection:
        # Connecting and the TLS handshake may each take this long.
        seconds = self.seconds_left() / 2
        connection = (
            HTTPSConnection(address, url.port, timeout=seconds, server_hostname=url.host)
            if url.scheme == "https"
            else HTTPConnection(address, url.port, timeout=seconds)
        )
        try:
            connection.connect()
            connection.timeout = self.seconds_left()
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def _cut_in_time(self, opened: socket.socket) -> Iterator[None]:
        """A socket's timeout starts again with every byte, so a trickle would never meet it."""

        def cut() -> None:
            with suppress(OSError):
                socket.socket.shutdown(opened, socket.SHUT_RDWR)

        timer = threading.Timer(self.seconds_left(), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _body(self, response: HTTPResponse) -> bytes:
        body = bytearray()
        for chunk in response.stream(64 * 1024, decode_content=True):
            self._room -= len(chunk)
            if self._room < 0:
                refusal = _("The forum's answer is larger than %(limit)s MB.")
                raise Refusal(refusal % {"limit": MOST_BYTES // 1024**2})
            body += chunk
        self.seconds_left()  # An answer that was cut can look whole.
        return bytes(body)


def _require_success(status: int) -> None:
    if status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}:
        raise closed()
    if status == HTTPStatus.NOT_FOUND:
        raise Missing(_("The forum has no such thread, or does not give its posts to programs."))
    if status != HTTPStatus.OK:
        refusal = _("The forum answered with error %(code)s. Try again later.")
        raise Refusal(refusal % {"code": status})


def _too_slow() -> Refusal:
    return Refusal(_("The forum took too long to answer. Try again later."))


def _in_words(error: Exception) -> Refusal:
    if isinstance(error, ssl.SSLError):
        return Refusal(_("The forum's secure connection failed. Its certificate may be invalid."))
    if isinstance(error, NewConnectionError):
        return Refusal(_("The forum does not answer. Try again later."))
    if isinstance(error, TimeoutError | ConnectTimeoutError | ReadTimeoutError):
        return _too_slow()
    return Refusal(_("The forum's answer broke off or was damaged. Try again later."))
