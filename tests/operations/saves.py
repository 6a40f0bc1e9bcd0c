"""For every route that takes a POST, a form that it accepts. test_saves.py sends each twice."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from django.core.files.uploadedfile import SimpleUploadedFile

from characters.sheets.fighters import available_characters, character_fighter
from characters.sheets.portraits import picture_bytes
from combat.models import Correction, Declaration, Encounter, Participant, PlayerLink
from combat.services.drafts import draft_of, draft_save, draft_type
from combat.services.encounters import Entrant, encounter_create
from combat.systems.custom.editor.drafts import system_draft_of
from forums.services.accounts import invitation_create
from forums.services.recovery import recovery_codes_make
from forums.services.team import membership_end
from tests.combat.helpers import fight_document
from tests.combat.systems.custom.files import definition
from tests.factories.drafts import put_draft
from tests.factories.forums import PASSWORD, ForumFactory, MembershipFactory
from tests.factories.tournaments import make_tournament
from tests.operations.archives import exported
from tests.operations.routes import CHARACTER, FIGHT, FORUM, GM_PAGE, TOURNAMENT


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
    shows_codes: bool = False
    signs_in: bool = False  # with no password
    after: dict | None = None  # what is sent first, for the form to be drawn at all
    # Without one, a repeat may store the same things again, and wake the pages that follow a fight.
    has_receipt: bool = True

    def __str__(self):
        return " ".join(filter(None, [self.route, self.button, self.who]))


def _host(world):
    world.owner.is_host = True
    world.owner.save()
    invitation_create(forum=None)


def _own_codes(world):
    [world.code, *_others] = recovery_codes_make(user=world.owner)


def _no_other_gm(world):
    world.helper.delete()


def _a_gm_leaves(world):
    membership_end(membership=MembershipFactory(forum=world.forum))


def _own_rules(world):
    forum = ForumFactory(owner=world.owner, definition=definition("one-die-table"))
    action = system_draft_of(forum).outline["actions"][0]
    world.ids |= {"forum_id": forum.public_id, "uid": action["uid"]}


def _an_attempt(world):
    return world.forum.check_entries.get(number=1).attempts.first().pk


def _portrait(world):
    pictured = world.forum.character_set.exclude(portrait="")[0]
    return SimpleUploadedFile("me.webp", picture_bytes(pictured.portrait.name))


def _archive(world):
    if not hasattr(world, "archive"):
        world.archive = exported(world.forum)
    return SimpleUploadedFile("forum.jsonl.gz", world.archive)


def _fight_file(world):
    return SimpleUploadedFile("fight.json", json.dumps(fight_document(world.fight)).encode())


def _an_unplayed_fight(world):
    cast = world.forum.character_set.filter(hidden=False)[:2]
    entrants = [Entrant(character_fighter(each), each.name, each) for each in cast]
    world.ids["fight_id"] = encounter_create(forum=world.forum, entrants=entrants).public_id


def _a_made_up_fighter(world):
    Participant.objects.filter(fighter="f1").update(character=None)


def _two_fighters(world):
    return [each.public_id for each in available_characters(world.forum)[:2]]


def _a_running_tournament(world):
    tournament = make_tournament(world.forum, available_characters(world.forum)[:2])
    world.ids["tournament_id"] = tournament.public_id
    return tournament


def _a_match_without_a_fight(world):
    _a_running_tournament(world).fights.all().delete()


def _a_called_off_tournament(world):
    world.forum.tournaments.update(called_off="Буря", finished_at=None)


def _no_links_yet(world):
    PlayerLink.objects.all().delete()
    Encounter.objects.update(players_act=False)


def _an_unapplied_outcome(world):
    world.ids["fight_id"] = world.forum.encounters.get(
        finished=True, aftermath__isnull=True, tournament=None
    ).public_id


def _a_declaration(world):
    Declaration.objects.update(returned=False)


def _a_corrected_round(world):
    draft_type(draft=(draft := draft_of(world.fight, 1)), typed={"words": "Иначе"})
    draft_save(draft=draft)


def _a_notice(world):
    Correction.objects.update(needs_notice=True)


def _a_draft_of_rules(world):
    forum = ForumFactory(owner=world.owner, definition=definition("one-die-table"))
    put_draft(forum, definition("move-list"))
    world.ids["forum_id"] = forum.public_id


def _a_shared_system(world):
    forum = ForumFactory(definition=definition("one-die-table"), system_shared=True)
    world.ids["forum_id"] = forum.public_id


def _system_file(world):
    return SimpleUploadedFile("rules.json", json.dumps(definition("move-list")).encode())


def _owners_name(world):
    return world.owner.username


NEW = "eleven black cats"
ACCOUNT = {"username": "Новичок", "password1": NEW, "password2": NEW}
PASSWORDS = {"new_password1": NEW, "new_password2": NEW}
RECOVERY = {"username": _owners_name, "code": lambda world: world.code}
HOSTED = "host/accounts/<number>/"
WOLF = {"name": "Пробный", "age": "3"}
TEAM, APPLICATION = FORUM + "team/", "applications/<application_id>/"
USERS, SHEETS, VERSIONS = "forums_user", "characters_character", "forums_systemversion"
APPLICATIONS, INVITATIONS = "characters_application", "forums_invitation"
FIGHTS, DRAFTS, ROUNDS = "combat_encounter", "combat_draft", "combat_round"
LINKS, CORRECTING = "combat_playerlink", GM_PAGE + "correct/<number>/"
RULING, POST_URL = {"amount": "1", "reason": "Обвал"}, {"post_url": "forum.example.org/p1"}
GIFT = {"to": lambda world: world.ids["character_id"], "amount-xf1": "2", "reason": "Клад"}
TOURNAMENTS = "combat_tournament"

CHECK = FORUM + "checks/<check_key>/"
_TWO_SIDES = {
    "row1-who": lambda world: world.ids["character_id"],
    "row1-side": "1",
    "row2-who": lambda world: world.ids["idle_id"],
    "row2-side": "2",
}
SAVES = [
    Save("sign-in/", USERS, {"username": _owners_name, "password": PASSWORD}, who="visitor"),
    Save("sign-up/", USERS, ACCOUNT, who="visitor"),
    Save("password/", USERS, PASSWORDS | {"old_password": PASSWORD}),
    Save("accounts/", INVITATIONS, button="invite", given=_host, shows_link=True),
    Save("accounts/", INVITATIONS, button="revoke", given=_host),
    Save("accounts/", USERS, {"username": _owners_name}, given=_host, shows_link=True),
    Save("host/forums/", "forums_forum", button="unlist", given=_host),
    Save("host/forums/", "forums_forum", button="suspend", given=_host),
    Save(HOSTED, USERS, {"own-forums": "50"}, given=_host),
    Save(HOSTED, USERS, button="suspend_account", given=_host),
    Save("host/quotas/", "forums_serversettings", {"trial-forums": "1"}, given=_host),
    Save("try/", FIGHTS, button="system", who="passer-by", signs_in=True),
    Save("recover/", USERS, ACCOUNT | RECOVERY, who="visitor", given=_own_codes),
    Save("account/codes/", "forums_recoverycode", {"password": PASSWORD}, shows_codes=True),
    Save("account/delete/", USERS, {"password": PASSWORD}, given=_no_other_gm),
    Save("k/join/<token>/", USERS, ACCOUNT, who="visitor"),
    Save("k/join/<token>/", "forums_membership", who="outsider"),
    Save("k/reset/<uidb64>/<token>/", USERS, PASSWORDS, who="visitor"),
    Save("forums/new/", "forums_forum", {"name": "Новый", "system": "duel"}),
    Save("forums/new/own/", VERSIONS, {"name": "Новый"}),
    Save("forums/new/gallery/<key>/", VERSIONS, {"name": "Новый"}),
    Save("forums/new/adapt/<system>/", VERSIONS, {"name": "Новый"}),
    Save("forums/new/like/<forum_id>/", VERSIONS, {"name": "Новый"}, given=_a_shared_system),
    Save("forums/new/file/", VERSIONS, {"name": "Новый", "file": _system_file}),
    Save(FORUM + "settings/adapt/", VERSIONS),
    Save("forums/import/", "forums_forum", {"file": _archive, "as_copy": "on"}),
    Save(
        FORUM + "system/edit/", "forums_systemdraft", {"..system.about": "Иначе"}, given=_own_rules
    ),
    Save(FORUM + "system/edit/<uid>/", "forums_systemdraft", button="action", given=_own_rules),
    Save(FORUM + "settings/", "forums_forum", {"description": "Иначе"}),
    Save(FORUM + "settings/look/", "forums_forum", {"accent": "#123", "banner": _portrait}),
    Save(FORUM + "settings/delete/", "forums_forum", {"name": lambda world: world.forum.name}),
    Save(FORUM + "system/publish/", "forums_systemversion", given=_a_draft_of_rules),
    Save(FORUM + "rules/text/", "forums_forum", {"text": "Иначе"}),
    Save(FORUM + "posts/", "forums_forum", {"layout": "table"}),
    Save(FORUM + "posts/test/", "forums_forum", {"features": "bold"}),
    Save(FORUM + "posts/wordings/<outcome>/", "forums_forum", {"wordings": "{кто} бьёт"}),
    Save(TEAM, INVITATIONS, shows_link=True),
    Save(TEAM + "links/", "combat_playerlink", given=_a_gm_leaves, shows_link=True),
    Save(TEAM + "links/", "forums_forum", button="keep", given=_a_gm_leaves),
    Save(TEAM + "leave/", "forums_membership", page=TEAM, who="co-GM"),
    Save(TEAM + "<membership_id>/remove/", "forums_membership", page=TEAM),
    Save(TEAM + "<membership_id>/hand-over/", "forums_membership", page=TEAM),
    Save(TEAM + "invitations/<invitation_id>/revoke/", INVITATIONS, page=TEAM),
    Save(FORUM + "characters/new/", SHEETS, WOLF | {"portrait": _portrait}),
    Save(FORUM + "characters/new/", SHEETS, WOLF, "another"),
    Save(FORUM + "characters/genders/", SHEETS, page=FORUM + "characters/genders/?guess"),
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
    Save(FORUM + "characters/table/", SHEETS, after={"pasted": "Имя\tВозраст\nПробный\t3"}),
    Save(FORUM + "characters/grants/new/", "characters_grant", GIFT, "give"),
    Save(FORUM + "characters/grants/<number>/", "characters_grant"),
    Save(FORUM + "settings/fields/", "forums_forum", button="raise"),
    Save(FORUM + "settings/fields/new/<field_kind>/", "forums_forum", {"name": "Масть"}),
    Save(FORUM + "settings/fields/<field_key>/", "forums_forum", {"more": "Восток"}),
    Save(FORUM + "settings/rewards/", "forums_forum", {"won-xf1": "3"}),
    Save(CHARACTER + "link/", LINKS, button="issue", shows_link=True),
    Save(CHARACTER + "link/", LINKS, button="revoke"),
    Save(FORUM + "tournaments/new/", "combat_seat", {"fighters": _two_fighters}),
    Save(TOURNAMENT + "edit/", TOURNAMENTS, {"place1-words": "Слава"}),
    Save(TOURNAMENT + "call-off/", TOURNAMENTS, {"reason": "Буря"}),
    Save(TOURNAMENT + "resume/", TOURNAMENTS, page=TOURNAMENT, given=_a_called_off_tournament),
    Save(TOURNAMENT + "roll/", ROUNDS, page=TOURNAMENT, given=_a_running_tournament),
    Save(TOURNAMENT + "fights/", FIGHTS, page=TOURNAMENT, given=_a_match_without_a_fight),
    Save(
        TOURNAMENT + "withdraw/", "combat_seat", {}, "seat", TOURNAMENT, given=_a_running_tournament
    ),
    Save(TOURNAMENT + "posted/", ROUNDS, page=TOURNAMENT),
    Save(FORUM + "fights/new/", FIGHTS, {"row": [1, 2], **_TWO_SIDES}, button="start"),
    Save(FORUM + "fights/import/", FIGHTS, {"file": _fight_file}),
    Save(GM_PAGE, ROUNDS, {"action": "roll_resolve"}, given=_an_unplayed_fight),
    Save(GM_PAGE, "combat_roll", {"action": "roll"}, given=_an_unplayed_fight),
    Save(GM_PAGE + "names/", "combat_participant", {"f1-gender": "f"}, given=_a_made_up_fighter),
    Save(GM_PAGE + "details/", FIGHTS, {"title": "Иначе"}),
    Save(GM_PAGE + "delete/", FIGHTS, page=GM_PAGE + "details/", given=_an_unplayed_fight),
    Save(GM_PAGE + "undo/", ROUNDS, page=GM_PAGE),
    Save(GM_PAGE + "end/", ROUNDS),
    Save(GM_PAGE + "join/", "combat_participant", button="start"),
    Save(GM_PAGE + "rulings/<kind>/", DRAFTS, RULING),
    Save(GM_PAGE + "rolls/<number>/replace/", DRAFTS, {"reason": "Упал со стола"}),
    Save(GM_PAGE + "players/", LINKS, button="on", given=_no_links_yet, shows_link=True),
    Save(GM_PAGE + "players/", LINKS, button="issue", shows_link=True),
    Save(GM_PAGE + "players/", LINKS, button="revoke"),
    Save(GM_PAGE + "players/", FIGHTS, button="off"),
    Save(
        GM_PAGE + "return/<prefix>/", "combat_declaration", {"comment": "Ещё"}, given=_a_declaration
    ),
    Save(GM_PAGE + "deadline/", FIGHTS, {"round_hours": "48"}),
    Save(GM_PAGE + "aftermath/", FIGHTS, button="apply", given=_an_unapplied_outcome),
    Save(GM_PAGE + "posts/<number>/", ROUNDS, POST_URL),
    Save(GM_PAGE + "posts/whole/", ROUNDS, POST_URL),
    Save(CORRECTING, DRAFTS, {"words": "Иначе", "action": "review"}),
    Save(GM_PAGE + "correct/<corrected>/join/", "combat_participant", button="start"),
    Save(GM_PAGE + "correct/<corrected>/rulings/<kind>/", DRAFTS, RULING),
    Save(CORRECTING + "review/", ROUNDS, {"reason": "Описка"}, given=_a_corrected_round),
    Save(CORRECTING + "discard/", DRAFTS, page=GM_PAGE, given=_a_corrected_round),
    Save(GM_PAGE + "notices/<correction_id>/", "combat_correction", given=_a_notice),
    Save(FORUM + "checks/new/", "combat_check", button="ready"),
    Save(CHECK, "combat_checkentry", {"who": lambda world: world.ids["character_id"]}, "roll"),
    Save(CHECK + "steps/", "combat_check"),
    Save(CHECK + "terms/", "combat_check", {"weekly_limit": 2}),
    Save(CHECK + "delete/", "combat_check", page=CHECK + "terms/"),
    Save(
        FORUM + "checks/log/<number>/take-back/",
        "combat_attempt",
        {"reason": "Описка", "attempts": _an_attempt},
    ),
    Save("k/player/<token>/checks/<check_key>/", "combat_checkentry", who="visitor"),
    Save(
        "k/player/<token>/<fight_id>/",
        "combat_declaration",
        {"action": "declare"},
        who="visitor",
        has_receipt=False,
    ),
]
# These store nothing but a cookie or a cached result, and so need no receipt.
STORE_NOTHING = {
    "language/": {"language": "ru", "next": "/guide/"},
    "sign-out/": {},
    FIGHT + "check/": {"fingerprint": "0123 4567"},
    FORUM + "forecast/": {"row": [1, 2]},
    FORUM + "system/trial/": {"play": "round"},
}
