"""The requests that a Russian browser sends, to the WSGI application or to a real server."""

import gzip
import http.client
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from html.parser import HTMLParser
from http.cookies import SimpleCookie
from io import BytesIO
from typing import Any
from urllib.parse import urlencode
from wsgiref.util import setup_testing_defaults

from django.core.handlers.wsgi import WSGIHandler
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

Headers = list[tuple[str, str]]
Transport = Callable[[str, str, Mapping[str, str], bytes], tuple[int, Headers, bytes]]
HOST = "127.0.0.1"
# On Windows the CPU clock ticks only every 16 ms.
_cpu_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class WrongAnswerError(Exception):
    """A refusal or an error page is quick, and must not be timed as if it were the work."""


class Page(HTMLParser):
    """What a browser would fetch for this HTML, and what the round's form would send."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.fields: dict[str, str] = {}
        self.dice: dict[str, int] = {}
        self.assets: set[str] = set()
        self.fetches: list[dict[str, str]] = []
        self.told: list[str] = []
        self._in_form = False
        self._control = ""
        self.feed(html)

    def triggered_by(self, event: str) -> list[dict[str, str]]:
        return [each for each in self.fetches if each["hx-trigger"].startswith(event)]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag in {"link", "script", "img"}:
            self.assets.add(given.get("src") or given.get("href", ""))
        elif "hx-get" in given:
            self.fetches.append(given)
        elif "data-told" in given:
            self.told.append(given["id"])
        elif tag == "form":
            self._in_form = given.get("id") == "round"
        elif self._in_form:
            self._read_control(tag, given)

    def _read_control(self, tag: str, given: dict[str, str]) -> None:
        if tag in {"select", "textarea"}:
            self._control = given["name"]
        if tag == "textarea":
            self.fields[self._control] = ""
        elif tag == "option" and ("selected" in given or self._control not in self.fields):
            self.fields[self._control] = given["value"]
        elif tag == "input":
            if given.get("type") not in {"radio", "checkbox"} or "checked" in given:
                self.fields[given["name"]] = given["value"]
            if "data-sides" in given:
                self.dice[given["name"]] = int(given["data-sides"])

    def handle_endtag(self, tag: str) -> None:
        self._in_form &= tag != "form"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes
    seconds: float
    cpu_seconds: float  # of this thread, so the server's only through WSGI

    @cached_property
    def text(self) -> str:
        packed = self.headers.get("content-encoding") == "gzip"
        return (gzip.decompress(self.body) if packed else self.body).decode()

    @cached_property
    def page(self) -> Page:
        return Page(self.text)


class Browser:
    def __init__(self, transport: Transport, cookies: Mapping[str, str] | None = None) -> None:
        self.transport = transport
        self.cookies = dict(cookies or {})
        self.location = "/"

    def open(self, path: str) -> Answer:
        self.location = path
        return self._send("GET", path, {})

    def fetch(self, element: Mapping[str, str]) -> Answer:
        """What htmx asks for on behalf of an element with `hx-get`."""
        return self._send("GET", element["hx-get"], self._htmx(element.get("id", "")))

    def submit(self, fields: Mapping[str, str]) -> Answer:
        headers = self._htmx("") | {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": self.cookies["csrftoken"],
            "Origin": f"http://{HOST}",
        }
        return self._send("POST", self.location, headers, urlencode(fields).encode())

    def upload(self, path: str, fields: dict[str, Any]) -> Answer:
        """A plain form with a file. Taken, it redirects."""
        headers = {"Content-Type": MULTIPART_CONTENT, "X-CSRFToken": self.cookies["csrftoken"]}
        return self._send("POST", path, headers, encode_multipart(BOUNDARY, fields), also=302)

    def _htmx(self, trigger: str) -> dict[str, str]:
        headers = {"HX-Request": "true", "HX-Current-URL": f"http://{HOST}{self.location}"}
        return headers | ({"HX-Trigger": trigger} if trigger else {})

    def _send(
        self, method: str, path: str, own: dict[str, str], body: bytes = b"", *, also: int = 204
    ) -> Answer:
        headers = own | {
            "Host": HOST,
            "Accept-Encoding": "gzip, deflate",
            "Accept-Language": "ru-RU,ru;q=0.9,en-US;q=0.8,en;q=0.7",
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
        }
        cpu_started, started = _cpu_clock(), time.perf_counter()
        status, received, content = self.transport(method, path, headers, body)
        seconds, cpu_seconds = time.perf_counter() - started, _cpu_clock() - cpu_started
        if status not in {200, also}:
            raise WrongAnswerError(f"{method} {path}: status {status}")
        for name, value in received:
            if name.lower() == "set-cookie":
                self.cookies |= {key: each.value for key, each in SimpleCookie(value).items()}
        named = {name.lower(): value for name, value in received}
        return Answer(status, named, content, seconds, cpu_seconds)


def through_wsgi() -> Transport:
    """Every middleware and signal, and no socket."""
    application = WSGIHandler()

    def send(
        method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, Headers, bytes]:
        environ: dict[str, Any] = {
            f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers.items()
        }
        environ |= {
            "REQUEST_METHOD": method,
            "PATH_INFO": path,
            "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.input": BytesIO(body),
        }
        setup_testing_defaults(environ)
        head: list[Any] = []
        start_response: Any = lambda *given: head.extend(given)  # noqa: E731
        response = application(environ, start_response)
        content = b"".join(response)
        response.close()
        return int(head[0][:3]), head[1], content

    return send


def over_http(connection: http.client.HTTPConnection) -> Transport:
    def send(
        method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, Headers, bytes]:
        connection.request(method, path, body or None, headers)
        response = connection.getresponse()
        return response.status, response.getheaders(), response.read()

    return send
