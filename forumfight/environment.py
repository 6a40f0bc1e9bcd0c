"""The settings that an operator chooses. A wrong one is refused by name."""

import ipaddress
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "templates").is_dir()
# A wheel carries templates, static files and translations inside this package.
ASSETS = PACKAGE if INSTALLED else PACKAGE.parent
SHORTEST_KEY = 50


def command_name() -> str:
    """A checkout has no `forumfight` command, and Windows has no `python3`."""
    if INSTALLED:
        return "forumfight"
    return "py run.py" if os.name == "nt" else "python3 run.py"


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    value = text(name).lower()
    if value not in {"", "0", "false", "no", "off", "1", "true", "yes", "on"}:
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")
    return value in {"1", "true", "yes", "on"}


def backups_kept() -> int:
    value = text("FORUMFIGHT_BACKUPS") or "7"
    if not (value.isdecimal() and len(value) <= 4):
        raise ImproperlyConfigured(
            f"FORUMFIGHT_BACKUPS must be how many daily backups to keep, 0 to 9999, not {value!r}."
        )
    return int(value)


def data_folder() -> Path:
    if chosen := text("FORUMFIGHT_DATA"):
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_data_path("forumfight", False) if INSTALLED else ASSETS / "data"


def public_url() -> str:
    """The address as browsers send it in `Origin`: lower case, punycode, no default port."""
    value = text("FORUMFIGHT_URL")
    if not value:
        return ""
    wrong = ImproperlyConfigured(
        "FORUMFIGHT_URL must be a scheme and a host with no path, like https://fights.example.org."
    )
    try:
        parts = urlsplit(value)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise wrong from None
    usual_port = {"http": 80, "https": 443}.get(parts.scheme)
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if not usual_port or not host or " " in host or extras:
        raise wrong
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in {None, usual_port} else f":{port}")


def trusted_proxy() -> str:
    value = text("FORUMFIGHT_PROXY") or ("127.0.0.1" if public_url() else "")
    if value not in {"", "*"}:
        try:
            ipaddress.ip_address(value)
        except ValueError:
            raise ImproperlyConfigured(
                f"FORUMFIGHT_PROXY must be the reverse proxy's IP address, not {value!r}."
            ) from None
    return value


def private_forums() -> frozenset[tuple[str, int | None]]:
    """The hosts whose threads may be read at any address, each with its port if one is given."""
    hosts = set()
    for value in text("FORUMFIGHT_PRIVATE_FORUMS").replace(",", " ").split():
        wrong = ImproperlyConfigured(
            "FORUMFIGHT_PRIVATE_FORUMS must list hosts, like forum.lan or 192.168.1.5:8080, "
            f"not {value!r}."
        )
        try:
            parts = urlsplit(f"//{value}")
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            raise wrong from None
        if not host or parts.netloc != value or "@" in value or "*" in value:
            raise wrong
        hosts.add((host, port))
    return frozenset(hosts)


def database(folder: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "forumfight.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # Writers queue at BEGIN instead of failing half-way with "database is locked".
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # Under WAL, only FULL makes a commit survive a power cut.
                # Each thread has a cache, in KB here, which any other thread's write empties.
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-512"
                ),
            },
        }
    # The message never repeats the value, which holds a password.
    wrong = ImproperlyConfigured(
        "DATABASE_URL must look like postgres://user:password@host:5432/name, with special "
        "characters percent-encoded. Leave it unset to use SQLite."
    )
    try:
        config = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    except ValueError:
        raise wrong from None
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise wrong
    return dict(config)


def secret_key(folder: Path) -> str:
    """The operator's key, or one that is generated into the data folder on first use."""
    if chosen := text("FORUMFIGHT_SECRET_KEY"):
        if len(chosen) < SHORTEST_KEY:
            raise ImproperlyConfigured(
                f"FORUMFIGHT_SECRET_KEY must be at least {SHORTEST_KEY} characters long."
            )
        return chosen
    path = folder / "secret-key"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(SHORTEST_KEY))
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    if key := path.read_text().strip():
        return key
    raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new key will be made.")
