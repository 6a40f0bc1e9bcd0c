"""A real installation: its own data folder and database, driven through the command and HTTP."""

import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode, urljoin

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

PASSWORD = "nine red foxes"
PATIENCE = 300  # seconds: CI runs several tests on each core
ROOT = Path(__file__).resolve().parents[2]
not_on_windows = pytest.mark.skipif(os.name == "nt", reason="It needs Unix's modes or its shell.")
_INHERITED = ("FORUMFIGHT_", "DJANGO_", "DATABASE_URL", "PYTHONPATH", "LANG", "LC_")


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    printed: str

    @property
    def first_link(self):
        return re.search(r"\S+/k/join/\S+", self.printed)[0]


@dataclass
class Site:
    folder: Path
    environment: dict = field(default_factory=dict)
    command: tuple = (sys.executable, ROOT / "manage.py")

    @property
    def data(self):
        return self.folder / "data"

    @property
    def log(self):
        return self.folder / "server.log"

    def run(self, *arguments, typed=None, **variables):
        return subprocess.run(
            [*self.command, *arguments],
            input=typed,
            capture_output=True,
            timeout=PATIENCE,
            **self.place(variables),
        )

    @contextmanager
    def serving(self, *arguments, name="serve", **variables):
        command = [*self.command, name, "--port=0", *arguments]
        with (
            self.log.open("a") as log,
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, **self.place(variables)
            ) as process,
        ):
            try:
                printed = ""
                while not (ready := re.search(r"running at (\S+)/", printed)):
                    line = process.stdout.readline()
                    assert line, (
                        f"The server did not start:\n{self.log.read_text(encoding='utf-8')}"
                    )
                    printed += line
                yield Server(process, ready[1], printed)
            finally:
                process.terminate()

    def place(self, variables):
        outer = {k: v for k, v in os.environ.items() if not k.startswith(_INHERITED)}
        own = {"FORUMFIGHT_DATA": str(self.data), "PYTHONUTF8": "1", **self.environment}
        return {"cwd": self.folder, "env": outer | own | variables, "encoding": "utf-8"}


@dataclass
class Answer:
    status: int
    url: str
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode(errors="replace")


class Visitor:
    """Keeps cookies, follows redirects and sends the CSRF token, as a browser does."""

    def __init__(self, base, *, language="en", tls=None):
        self.base = base
        cookies = urllib.request.HTTPCookieProcessor()
        self.cookies = cookies.cookiejar
        self.opener = urllib.request.build_opener(
            cookies, urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
        )
        self.opener.addheaders = [("Accept-Language", language)]

    def get(self, path, headers=None):
        return self._open(path, None, headers or {})

    def post(self, path, fields, headers=None):
        if not self._token():
            self.get("/session/")
        own = {"X-CSRFToken": self._token(), "Origin": self.base}
        return self._open(path, urlencode(fields, doseq=True).encode(), own | (headers or {}))

    def upload(self, path, name, content, fields=None):
        files = {name: SimpleUploadedFile("upload", content)}
        body = encode_multipart(BOUNDARY, (fields or {}) | files)
        headers = {"X-CSRFToken": self._token(), "Content-Type": MULTIPART_CONTENT}
        return self._open(path, body, headers | {"Origin": self.base})

    def sign_up(self, link, username="Хозяйка"):
        return self.post(link, {"username": username, "password1": PASSWORD, "password2": PASSWORD})

    def create_forum(self, name, system="duel"):
        fields = {"name": name, "system": system, "language": "ru", "time_zone": "UTC"}
        return self.post("/forums/new/", fields)

    def _token(self):
        return next((cookie.value for cookie in self.cookies if cookie.name == "csrftoken"), "")

    def _open(self, path, body, headers):
        request = urllib.request.Request(urljoin(self.base, path), body, headers)
        try:
            response = self.opener.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return Answer(response.status, response.url, response.headers, response.read())
