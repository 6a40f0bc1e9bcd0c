"""A server with no public address, opened on the GM's own computer."""

import re

import pytest
from django.urls import reverse

from forums.markup.dialects import DIALECTS
from forums.markup.local_links import is_local
from forums.markup.posts import publish
from forums.markup.style import PostStyle
from forums.markup.tree import Bold, Image, Line, Link, Prose, Spoiler, Table, fill, inlines, joined
from forums.services.post_style import post_style_set
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters

HOME = "http://127.0.0.1:8000/fights/x/"
AT_HOME = {"Host": "127.0.0.1:8000"}
LOG = Link(HOME, fill("The log"))
NOTE = "server with a public address"


def written(*post, **style):
    return publish([post], PostStyle(**style))[0].source


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1:8000", "localhost", "LOCALHOST.:80", "app.localhost", "[::1]:8000", "0.0.0.0"),
        *("192.168.1.5", "10.0.0.2:81", "100.64.0.1", "[fe80::1]", "mac.local", "laptop:8000"),
    ],
)
def test_a_local_address_is_known(host):
    assert is_local(f"http://{host}/f/x/")


@pytest.mark.parametrize(
    "host", ["example.org", "localhost.example.org", "форум.рф", "93.184.216.34:8000", "[", ""]
)
def test_any_other_is_not_local(host):
    assert not is_local(f"http://{host}/f/x/")


@pytest.mark.parametrize(
    ("line", "left"),
    [
        (fill("The rules: %(link)s", link=Link(HOME, ())), ""),
        (fill("It is over. The rules: %(link)s", link=Link(HOME, ())), "It is over."),
        (joined(" · ", [LOG, fill("Code: 12")]), "Code: 12"),
        (joined(" · ", [fill("Code: 12"), LOG, "Рюга"]), "Code: 12 · Рюга"),
        (joined(" ", [fill("Dice: 5."), LOG]), "Dice: 5."),
        (fill("Won: %(fight)s.", fight=Link(HOME, inlines("У реки"))), "Won: У реки."),
        (fill("Round %(round)s is void.", round=Link(HOME, inlines(3))), "Round 3 is void."),
        ((Bold((Link(HOME, inlines("Рюга")),)),), "[b]Рюга[/b]"),
        ((Link("https://example.org/", inlines("Тема")),), "[url=https://example.org/]Тема[/url]"),
    ],
)
def test_a_line_reads_well_without_its_link(line, left):
    assert written(Line(line)) == left


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_engine_gets_a_local_link_or_picture(dialect):
    named = (Link(HOME, inlines("Рюга")),)
    post = (Image(HOME), Spoiler("Sums", (Line((LOG,)),)), Table((named,), ((named,),)))

    assert "127.0.0.1" not in written(*post, dialect=dialect)
    assert "127.0.0.1" in written(*post, dialect=dialect, local_links=True)


def test_the_gms_own_words_are_left_alone():
    assert written(Prose(f"See {HOME}")) == f"See {HOME}"


@pytest.fixture
def fight(forum):
    characters = CharacterFactory.create_batch(2, forum=forum, portrait="portraits/a.webp")
    return make_fight_of_characters(forum, *characters)


def posts(client, fight, **headers):
    forum = fight.forum.public_id
    pages = [
        fight.gm_url,
        reverse("combat:whole", args=[fight.public_id]),
        fight.participants.first().character.get_absolute_url(),
        *(reverse(f"forums:{page}", args=[forum]) for page in ("rules", "post_style", "test_post")),
    ]
    texts = [client.get(page, headers=headers).text for page in pages]
    return ["".join(re.findall(r"<textarea.*?</textarea>", text, re.DOTALL)) for text in texts]


def test_posts_link_to_the_server_only_where_readers_can_reach_it(gm_client, fight, settings):
    assert not any("127.0.0.1" in post for post in posts(gm_client, fight, **AT_HOME))
    assert all("//example.net/" in post for post in posts(gm_client, fight, Host="example.net"))

    settings.PUBLIC_URL = "http://192.168.1.5"  # The host's word, for a forum on the same network.
    assert all("//192.168.1.5/" in post for post in posts(gm_client, fight, **AT_HOME))


def test_a_saved_style_does_not_remember_the_servers_address(forum, settings):
    settings.PUBLIC_URL = "https://example.net"

    post_style_set(forum=forum, style=forum.style)

    assert "local_links" not in forum.post_style


def test_pages_that_need_a_public_address_say_so(gm_client, fight, settings):
    character = fight.participants.first().character
    pages = [
        reverse("combat:players", args=[fight.public_id]),
        reverse("combat:player_link", args=[character.public_id]),
        reverse("characters:applications", args=[fight.forum.public_id]),
        character.get_absolute_url(),
    ]

    assert all(NOTE in gm_client.get(page, headers=AT_HOME).text for page in pages)
    settings.PUBLIC_URL = "https://example.net"
    assert not any(NOTE in gm_client.get(page, headers=AT_HOME).text for page in pages)


def test_the_card_is_offered_as_a_file_in_place_of_its_code(gm_client, forum):
    character = CharacterFactory(forum=forum, name="Рюга")

    page = gm_client.get(character.get_absolute_url(), headers=AT_HOME).text

    assert 'download="Рюга.png"' in page
    assert 'id="signature"' not in page


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_note_leads_to_its_chapter_of_the_guide(gm_client, fight, language):
    headers = AT_HOME | {"Accept-Language": language}
    page = gm_client.get(reverse("combat:players", args=[fight.public_id]), headers=headers).text

    [chapter] = re.findall(r'href="(/guide/[^"]+)"', page)

    assert "Start-Windows.bat" in gm_client.get(chapter, headers=headers).text
