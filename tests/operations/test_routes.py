"""Every route as five kinds of people, and with ids that belong to another forum."""

import gzip
import re
from dataclasses import dataclass

import pytest
from django.conf import settings
from django.test import Client
from django.urls import URLResolver, get_resolver

from combat.models import Encounter
from forums.models import Forum
from tests.conftest import client_of
from tests.factories.forums import MembershipFactory
from tests.operations.archives import exported
from tests.operations.routes import ANYONE, FORUM, GM_PAGE, GMS, ROUTES
from tests.operations.worlds import BOOKKEEPING, World, undone, writes

SECRETS = ("Тайна", "Не забыть про засаду", "Тень с болот", "Боится огня")
CSRF_TOKEN = "a" * 32


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(each.pattern))
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


@pytest.fixture(scope="module")
def worlds(django_db_setup, django_db_blocker):
    """Built once, inside a transaction that is taken back."""
    with django_db_blocker.unblock(), undone():
        yield World(), World()


@dataclass
class Tried:
    response: object
    written: set

    @property
    def verdict(self):
        status = self.response.status_code
        if status == 302 and self.response.url.startswith("/sign-in/?next="):
            return "refused"
        kinds = {200: "done", 204: "done", 302: "done", 403: "refused", 404: "refused"}
        return kinds.get(status, status)


def attempt(user, method, path, fields=None, *, csrf=True):
    """One request in a browser of its own. What it writes is noted, then undone."""
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    client.cookies[settings.CSRF_COOKIE_NAME] = CSRF_TOKEN
    headers = {"X-CSRFToken": CSRF_TOKEN} if csrf else {}
    with undone():
        if user:
            client.cookies.update(client_of(user).cookies)
        with writes() as written:
            response = getattr(client, method.lower())(path, fields, headers=headers)
            if response.streaming:
                response.getvalue()
    return Tried(response, written)


def test_the_matrix_lists_every_route_and_no_other():
    assert set(routes()) == set(ROUTES), "Say in tests/operations/routes.py who may use it."


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_serves_only_those_whom_the_matrix_names(db, worlds, route):
    here, elsewhere = worlds
    methods, readers, *writers = ROUTES[route]
    users = {"outsider": elsewhere.owner, "co-GM": here.helper.user, "owner": here.owner}

    for role in sorted(ANYONE):
        path = here.path(route, with_token=role == "player")
        for method in ("GET", "POST"):
            tried, case = attempt(users.get(role), method, path), f"{method} by the {role}"
            allowed = role in (writers[0] if writers and method == "POST" else readers)
            if method in methods:
                assert tried.verdict == ("done" if allowed else "refused"), case
            else:
                assert tried.verdict in {405, "refused"}, case
            if method == "GET" or tried.verdict != "done":
                assert tried.written <= BOOKKEEPING, case
            if role == "outsider" and not allowed and method in methods and "_id>" in route:
                assert tried.response.status_code == 404, case
            if role not in GMS and not tried.response.streaming:
                text = tried.response.content.decode(errors="replace")
                assert not [secret for secret in SECRETS if secret in text], case
            check_policy(tried.response)

    unsigned = attempt(here.owner, "POST", here.path(route), csrf=False)
    assert (unsigned.response.status_code, unsigned.written) == (403, set())
    assert "The form was not accepted" in unsigned.response.text


def check_policy(response):
    policy = response["Content-Security-Policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy
    if response.get("Content-Type", "").startswith("text/html"):
        inline = r"<style|<script(?![^>]*(?:\bsrc=|application/json))|<[^>]*\s(?:style|on\w+)="
        assert not re.search(inline, response.text)


def test_the_secrets_that_the_matrix_looks_for_exist(db, worlds):
    text = gzip.decompress(exported(worlds[0].forum)).decode()

    assert all(secret in text for secret in SECRETS)


@pytest.mark.parametrize(
    "route", [route for route in ROUTES if len(re.findall(r"_id>|<token>", route)) > 1]
)
def test_an_address_cannot_join_one_forum_to_anothers_id(db, worlds, route):
    here, elsewhere = worlds
    name = re.findall(r"<(\w+_id)>", route)[-1]

    tried = attempt(here.owner, "POST", here.path(route, **{name: elsewhere.ids[name]}))

    assert (tried.response.status_code, tried.written) == (404, set())


PAIR = {"row": [1, 2], "row1-who": "{own}", "row1-side": "1", "row2-side": "2", "start": "1"}
JOIN = {"row1-who": "{id}", "row1-side": "1", "start": "1", "version": "{version}"}
PICK = {"name": "Пробный", "move": "{id}"}
GIVE = {"name": "Пробный", "effects-TOTAL_FORMS": "0", "effects-INITIAL_FORMS": "0"}
# The route, its fields, which id goes into them, and a table that only an accepted id changes.
FORMS = [
    (FORUM + "fights/new/", PAIR | {"row2-who": "{id}"}, "idle_id", "combat_encounter"),
    (FORUM + "fights/new/", PAIR | {"row2-who": "{id}"}, "beast_id", "combat_encounter"),
    (FORUM + "forecast/", PAIR | {"row2-who": "{id}"}, "idle_id", "combat_cachedodds"),
    (FORUM + "lab/?study=pair&ask=1&first={own}&second={id}", None, "idle_id", "combat_cachedodds"),
    (FORUM + "lab/?study=roster&ask=1&who={own}&who={id}", None, "beast_id", "combat_cachedodds"),
    (GM_PAGE + "join/", JOIN, "idle_id", "combat_participant"),
    (GM_PAGE + "correct/1/join/", JOIN, "beast_id", "combat_participant"),
    (GM_PAGE + "players/", {"issue": "{id}"}, "character_id", "combat_playerlink"),
    (GM_PAGE + "players/", {"revoke": "{id}"}, "character_id", "combat_playerlink"),
    (FORUM + "applications/", {"application": "{id}"}, "application_id", "characters_application"),
    (FORUM + "catalogue/new/move/?for={id}", GIVE, "idle_id", "characters_character"),
    (FORUM + "catalogue/new/move/?for={id}", GIVE, "application_id", "characters_application"),
    (FORUM + "characters/new/", PICK, "entry_id", "characters_character"),
    (FORUM + "catalogue/bestiary/new/", PICK, "entry_id", "characters_beast"),
    ("c/<idle_id>/edit/", PICK, "entry_id", "characters_character"),
    ("bestiary/<beast_id>/", PICK, "entry_id", "characters_beast"),
    ("applications/<application_id>/", PICK, "entry_id", "characters_application"),
]


@pytest.mark.parametrize(("route", "fields", "name", "table"), FORMS)
def test_a_form_takes_an_id_from_its_own_forum_only(db, worlds, route, fields, name, table):
    here, elsewhere = worlds
    # Even a GM of both forums must not be able to tie them together.
    MembershipFactory(forum=elsewhere.forum, user=here.owner)

    def send(world):
        values = {"id": world.ids[name], "own": here.ids["character_id"]}
        values |= {"version": here.fight.version}
        path = here.path(route).format(**values)
        if fields is None:
            return attempt(here.owner, "GET", path)
        filled = {key: v.format(**values) if isinstance(v, str) else v for key, v in fields.items()}
        return attempt(here.owner, "POST", path, {"age": "3"} | filled)

    own, foreign = send(here), send(elsewhere)

    assert table in own.written
    assert table not in foreign.written
    assert foreign.verdict in {"done", "refused"}


@pytest.mark.parametrize(
    "route",
    [
        route
        for route, (methods, readers, *_writers) in ROUTES.items()
        if "GET" in methods and readers == ANYONE and "_id>" in route and route.endswith("/")
    ],
)
def test_an_unlisted_forums_pages_keep_out_of_search_engines(db, worlds, route):
    here = worlds[0]
    Forum.objects.filter(pk=here.forum.pk).update(listed=False)

    response = attempt(None, "GET", here.path(route)).response

    assert "<html" not in response.text or 'name="robots" content="noindex' in response.text


def test_only_a_gms_press_makes_the_server_ask_the_forum(db, worlds, board):
    here, elsewhere = worlds
    Forum.objects.update(url=board.url)
    Encounter.objects.update(thread_url=f"{board.url}/viewtopic.php?id=7", dice_thread_url="")
    fields = {"action": "read_thread", "version": here.fight.version}
    fields["round"] = here.fight.round_count + 1
    users = {"outsider": elsewhere.owner, "co-GM": here.helper.user, "owner": here.owner}

    for role in sorted(ANYONE):
        board.requests.clear()
        path = here.path(GM_PAGE)
        attempt(users.get(role), "GET", path, fields)
        attempt(users.get(role), "POST", path, fields, csrf=False)
        attempt(users.get(role), "POST", here.path("k/player/<token>/<fight_id>/"), fields)
        assert not board.requests, role
        attempt(users.get(role), "POST", path, fields)
        assert len(board.requests) == (role in GMS), role
