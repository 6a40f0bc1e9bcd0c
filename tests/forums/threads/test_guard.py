"""The resolver and the connection are stubs: whatever is let through reaches only the stand-in."""

import gzip
import socket
import threading
from types import SimpleNamespace

import pytest

from forumfight import environment
from forums.errors import Refusal
from forums.threads import client
from forums.threads.hosts import Url

PUBLIC, OTHER = "93.184.216.34", "2606:2800:220:1::1"
FORUM = "http://forum.example/"


@pytest.fixture(autouse=True)
def net(monkeypatch, board, settings):
    net = SimpleNamespace(answers=[[PUBLIC]], asked=[], connected=[], dead=set())

    def resolve(host, port, **options):
        net.asked.append(host)
        found = net.answers.pop(0) if len(net.answers) > 1 else net.answers[0]
        if not found:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, port)) for address in found]

    def connect(address, *args, **options):
        net.connected.append(address)
        if address[0] in net.dead:
            raise ConnectionRefusedError
        opened = socket.socket()
        opened.settimeout(5)
        opened.connect(board.server_address)
        return opened

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr("urllib3.util.connection.create_connection", connect)
    settings.PRIVATE_FORUMS = frozenset()
    board.always(b"posts")
    return net


def get(address=FORUM):
    return client.Client(Url.read(address)).get(Url.read(address))


def test_it_connects_to_the_address_that_it_checked_and_to_no_proxy(net, board, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, "http://proxy.example:3128")
    net.answers = [[PUBLIC], ["10.0.0.1"]]
    assert get() == b"posts"
    assert (net.asked, net.connected) == (["forum.example"], [(PUBLIC, 80)])
    assert board.requests[0][1]["Host"] == "forum.example"


PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9
198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%1 fc00::1 fec0::1 ff0e::1 2001:db8::1
::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_one_address_that_is_not_public_refuses_the_host(net, address):
    net.answers = [[PUBLIC, address]]
    with pytest.raises(Refusal, match="private or local"):
        get()
    assert not net.connected


@pytest.mark.parametrize("address", [OTHER, f"64:ff9b::{PUBLIC}"])
def test_a_dead_address_gives_way_to_the_next(net, address):
    net.answers, net.dead = [[PUBLIC, address]], {PUBLIC}
    assert get() == b"posts"
    assert net.connected == [(PUBLIC, 80), (address, 80)]


def test_a_name_is_checked_again_after_a_redirect(net, board):
    net.answers = [[PUBLIC], ["192.168.0.1"]]
    board.always(status=302, Location="http://www.forum.example/")
    with pytest.raises(Refusal, match="private or local"):
        get()
    assert net.connected == [(PUBLIC, 80)]


@pytest.mark.parametrize(
    ("location", "cause", "requests"),
    [
        ("http://other.example/", "another site", 1),
        ("//forum.example.other.example/", "another site", 1),
        ("http://forum.example:8080/", "another site", 1),
        ("http://forum.example@other.example/", "not a web address", 1),
        ("ftp://forum.example/", "not a web address", 1),
        ("http://[forum", "damaged", 1),
        ("/again", "keeps sending", 4),
    ],
)
def test_a_redirect_stays_on_the_forum_and_ends(net, board, location, cause, requests):
    board.always(status=301, Location=location)
    with pytest.raises(Refusal, match=cause):
        get()
    assert net.connected == [(PUBLIC, 80)] * requests


def test_the_operator_allows_a_host_or_one_port_of_it(net, settings, monkeypatch):
    net.answers = [["10.0.0.1"]]
    monkeypatch.setenv("FORUMFIGHT_PRIVATE_FORUMS", "Forum.example:8080, lan.example")
    settings.PRIVATE_FORUMS = environment.private_forums()
    assert get("http://forum.example:8080/") == get("http://lan.example:81/") == b"posts"
    for address, cause in [(FORUM, "private or local"), ("http://forum.example:81/", "port")]:
        with pytest.raises(Refusal, match=cause):
            get(address)


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("FORUMFIGHT_PRIVATE_FORUMS", "http://forum.example/")
    with pytest.raises(environment.ImproperlyConfigured, match="FORUMFIGHT_PRIVATE_FORUMS"):
        environment.private_forums()


def test_an_unknown_name_a_dead_host_and_failed_tls_are_told_apart(net):
    with pytest.raises(Refusal, match="secure connection"):
        get("https://forum.example/")
    net.dead = {PUBLIC}
    with pytest.raises(Refusal, match="does not answer"):
        get()
    net.answers = [[]]
    with pytest.raises(Refusal, match="was not found"):
        get()


def test_the_size_is_counted_unpacked(board):
    board.always(gzip.compress(b"posts"), Content_Encoding="gzip")
    assert get() == b"posts"
    board.always(gzip.compress(bytes(client.MOST_BYTES + 1)), Content_Encoding="gzip")
    with pytest.raises(Refusal, match="larger than 8 MB"):
        get()


def test_half_an_answer_is_none(board):
    board.always(b"po", Content_Length=5)
    with pytest.raises(Refusal, match="broke off"):
        get()


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nServer: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_is_cut(board, monkeypatch, start):
    def trickle(handler):
        handler.wfile.write(start)
        while not threading.Event().wait(0.02):
            handler.wfile.write(b"x")

    monkeypatch.setattr(client, "SECONDS", 0.2)
    board.answer = trickle
    with pytest.raises(Refusal, match="too long"):
        get()


def test_a_silent_resolver_is_not_waited_for(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(client, "SECONDS", 0.05)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: over.wait() and [])
    with pytest.raises(Refusal, match="too long"):
        get()
    over.set()
