"""Where the server may connect: to the forum's own host, and only at a public address."""

import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from forums.errors import Refusal

USUAL_PORTS = {"http": 80, "https": 443}
_UNICAST = ip_network("2000::/3")
_TRANSLATED = ip_network("64:ff9b::/96")  # how a server with only IPv6 sees an IPv4 host
# Some supported versions of Python call these global. The last is Azure's own service address.
_NOT_PUBLIC = [
    ip_network(each)
    for each in (
        "2001::/23",
        "2002::/16",
        "3fff::/20",
        "192.0.0.0/24",
        "192.88.99.0/24",
        "168.63.129.16/32",
    )
]


@dataclass(frozen=True)
class Url:
    """Parsed once, so that the host which is checked is the host which is asked."""

    scheme: str
    host: str
    port: int
    path: str
    query: str

    @classmethod
    def read(cls, text: str) -> "Url":
        with suppress(ValueError):
            parts = urlsplit(text)
            host = (parts.hostname or "").rstrip(".").encode("idna").decode()
            is_plain = host and not any(char in parts.netloc for char in "@\\% ")
            if is_plain and parts.netloc.isprintable() and parts.scheme in USUAL_PORTS:
                path, query = (quote(each, safe="/%&=+,;:") for each in (parts.path, parts.query))
                return cls(parts.scheme, host, parts.port or USUAL_PORTS[parts.scheme], path, query)
        raise Refusal(_("“%(text)s” is not a web address.") % {"text": text[:100]})

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.target}"

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == USUAL_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def target(self) -> str:
        return (self.path or "/") + (f"?{self.query}" if self.query else "")

    @property
    def site(self) -> str:
        """The same for a forum's http and https addresses, with `www.` or without."""
        return self.authority.removeprefix("www.")


def checked_addresses(url: Url, *, seconds: float) -> list[str]:
    """The host's IP addresses. The caller connects to one of these, and never to the name."""
    is_allowed = not {(url.host, None), (url.host, url.port)}.isdisjoint(settings.PRIVATE_FORUMS)
    names = {"host": url.authority}
    if not is_allowed and url.port != USUAL_PORTS[url.scheme]:
        refusal = _("%(host)s has an unusual port. Only the server's host can allow reading it.")
        raise Refusal(refusal % names)
    found = _resolved(url, seconds)
    if not found:
        raise Refusal(_("The site %(host)s was not found. Check the forum's address.") % names)
    if not is_allowed and not all(is_public(ip_address(each)) for each in found):
        refusal = _(
            "%(host)s is a private or local address. Only the server's host can allow reading it."
        )
        raise Refusal(refusal % names)
    return found


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _TRANSLATED:
        return is_public(IPv4Address(int(address) & 0xFFFF_FFFF))
    if isinstance(address, IPv6Address) and address not in _UNICAST:
        return False
    is_special = address.is_multicast or any(address in each for each in _NOT_PUBLIC)
    return address.is_global and not is_special


def _resolved(url: Url, seconds: float) -> list[str]:
    found: list[str] = []

    def resolve() -> None:
        with suppress(OSError, UnicodeError):
            answers = socket.getaddrinfo(url.host, url.port, type=socket.SOCK_STREAM)
            found.extend(dict.fromkeys(str(answer[4][0]) for answer in answers))

    # The system's resolver takes no time limit.
    resolver = threading.Thread(target=resolve, daemon=True)
    resolver.start()
    resolver.join(seconds)
    if resolver.is_alive():
        raise TimeoutError
    return found
