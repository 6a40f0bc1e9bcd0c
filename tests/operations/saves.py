"""For every route that takes a POST, a form that it accepts. test_saves.py sends each twice."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.core.files.uploadedfile import SimpleUploadedFile

from characters.portraits import picture_bytes
from forums.services.accounts import invitation_create
from forums.services.team import membership_end
from tests.factories.forums import PASSWORD, MembershipFactory
from tests.operations.archives import exported
from tests.operations.routes import CHARACTER, FORUM


@dataclass(frozen=True)
class Save:
    route: str
    changes: str  # a table that the form writes to
    typed: dict = field(default_factory=dict)  # a function among the values is given the world
    button: str | None = None
    page: str | None = None  # where the form is drawn, if not at its own address
    who: str = "owner"
    given: Callable | None = None  # what the world needs first
    shows_link: bool = False

    def __str__(self):
        return " ".join(filter(None, [self.route, self.button, self.who]))


def _host(world):
    world.owner.is_host = True
    world.owner.save()
    invitation_create(forum=None)


def _a_gm_leaves(world):
    membership_end(membership=MembershipFactory(forum=world.forum))


def _portrait(world):
    pictured = world.forum.character_set.exclude(portrait="")[0]
    return SimpleUploadedFile("me.webp", picture_bytes(pictured.portrait.name))


def _archive(world):
    if not hasattr(world, "archive"):
        world.archive = exported(world.forum)
    return SimpleUploadedFile("forum.jsonl.gz", world.archive)


def _owners_name(world):
    return world.owner.username


NEW = "eleven black cats"
ACCOUNT = {"username": "Новичок", "password1": NEW, "password2": NEW}
PASSWORDS = {"new_password1": NEW, "new_password2": NEW}
WOLF = {"name": "Пробный", "age": "3"}
TEAM, APPLICATION = FORUM + "team/", "applications/<application_id>/"
USERS, SHEETS = "forums_user", "characters_character"
APPLICATIONS, INVITATIONS = "characters_application", "forums_invitation"

SAVES = [
    Save("sign-in/", USERS, {"username": _owners_name, "password": PASSWORD}, who="visitor"),
    Save("sign-up/", USERS, ACCOUNT, who="visitor"),
    Save("password/", USERS, PASSWORDS | {"old_password": PASSWORD}),
    Save("accounts/", INVITATIONS, button="invite", given=_host, shows_link=True),
    Save("accounts/", INVITATIONS, button="revoke", given=_host),
    Save("accounts/", USERS, {"username": _owners_name}, given=_host, shows_link=True),
    Save("k/join/<token>/", USERS, ACCOUNT, who="visitor"),
    Save("k/join/<token>/", "forums_membership", who="outsider"),
    Save("k/reset/<uidb64>/<token>/", USERS, PASSWORDS, who="visitor"),
    Save("forums/new/", "forums_forum", {"name": "Новый", "system": "duel"}),
    Save("forums/import/", "forums_forum", {"file": _archive, "as_copy": "on"}),
    Save(FORUM + "settings/", "forums_forum", {"description": "Иначе"}),
    Save(FORUM + "settings/delete/", "forums_forum", {"name": lambda world: world.forum.name}),
    Save(FORUM + "posts/", "forums_forum", {"layout": "table"}),
    Save(FORUM + "posts/test/", "forums_forum", {"features": "bold"}),
    Save(TEAM, INVITATIONS, shows_link=True),
    Save(TEAM + "links/", "combat_playerlink", given=_a_gm_leaves, shows_link=True),
    Save(TEAM + "links/", "forums_forum", button="keep", given=_a_gm_leaves),
    Save(TEAM + "leave/", "forums_membership", page=TEAM, who="co-GM"),
    Save(TEAM + "<membership_id>/remove/", "forums_membership", page=TEAM),
    Save(TEAM + "<membership_id>/hand-over/", "forums_membership", page=TEAM),
    Save(TEAM + "invitations/<invitation_id>/revoke/", INVITATIONS, page=TEAM),
    Save(FORUM + "characters/new/", SHEETS, WOLF | {"portrait": _portrait}),
    Save(FORUM + "characters/new/", SHEETS, WOLF, "another"),
    Save(FORUM + "characters/everyone/<step>/", SHEETS, {"months": "2"}),
    Save(CHARACTER + "edit/", SHEETS, {"notes": "Иначе", "portrait": _portrait}),
    Save(CHARACTER + "grow/<step>/", SHEETS, {"months": "2"}),
    Save(CHARACTER + "archive/", SHEETS, page=CHARACTER),
    Save(CHARACTER + "delete/", SHEETS, page=CHARACTER),
    Save("c/<idle_id>/delete/", SHEETS, page="c/<idle_id>/"),
    Save(FORUM + "apply/", APPLICATIONS, WOLF | {"player_name": "Игрок"}, who="visitor"),
    Save("k/application/<token>/amend/", APPLICATIONS, {"wishes": "Иначе"}, who="visitor"),
    Save(FORUM + "applications/", "forums_forum", button="gate"),
    Save(
        FORUM + "applications/",
        APPLICATIONS,
        {"application": lambda world: world.ids["application_id"]},
    ),
    Save(APPLICATION, SHEETS, {"verdict": "approved"}),
    Save(APPLICATION, APPLICATIONS, {"comment": "Сейчас добавлю"}, "add"),
    Save(APPLICATION + "relink/", APPLICATIONS, shows_link=True),
    Save(FORUM + "catalogue/new/<kind>/", "characters_entry", {"name": "Пробный"}),
    Save("catalogue/<entry_id>/", "characters_entry", {"description": "Иначе"}),
    Save("catalogue/<entry_id>/delete/", "characters_entry", page="catalogue/<entry_id>/"),
    Save(FORUM + "catalogue/bestiary/new/", "characters_beast", WOLF),
    Save("bestiary/<beast_id>/", "characters_beast", {"description": "Иначе"}),
    Save("bestiary/<beast_id>/delete/", "characters_beast", page="bestiary/<beast_id>/"),
]
# These store nothing but a cookie or a cached result, and so need no receipt.
STORE_NOTHING = {
    "language/": {"language": "ru", "next": "/guide/"},
    "sign-out/": {},
    FORUM + "forecast/": {"row": [1, 2]},
}
