"""What quotas and suspensions need to know of a request, by the name of its route.

A route that is not named here is an ordinary page, and a POST to it stores something.
"""

from django.http import HttpRequest

# Asked for dozens at a time, and answered at once.
LIGHT = {
    "health",
    "session",
    "combat:poll",
    "combat:pulse",
    "characters:card",
    "characters:portrait",
    "look:accent",
    "look:banner",
}

# Heavy work comes in three kinds. These answer a slice at a time.
ODDS = {"combat:odds", "combat:forecast", "combat:lab", "systems:trial"}
# A page asks for these by itself, so their refusal stands in their place and not over the page.
UNASKED = {"combat:odds", "combat:forecast"}
# These are counted, and never refused.
EXPORTS = {"archive:download", "characters:download", "combat:download"}
# A POST to these may run for seconds or minutes.
LONG_POSTS = {
    "archive:import",
    "characters:grow_everyone",
    "characters:table",
    "combat:import",
    "systems:adapt",
    "systems:from_file",
    "systems:publish",
}

# A POST that stores nothing in the forum of its address.
READS = {"combat:check", "combat:forecast", "systems:trial", "systems:from_forum"}
# With every route whose name begins with "delete": what a full or a suspended forum still takes.
REMOVALS = {
    "characters:applications",
    "combat:discard",
    "forums:leave",
    "forums:remove_gm",
    "forums:revoke_invitation",
}
# A full forum takes these too: a lack of room must not keep a leaked link alive.
ACCESS = {"combat:player_link", "combat:players", "forums:hand_over", "forums:team", "renew_links"}
# All that a suspended account can send.
OWN_AFFAIRS = {
    "combat:check",
    "delete_account",
    "forums:delete",
    "forums:leave",
    "login",
    "logout",
    "password_change",
    "password_reset",
    "recover",
    "recovery_codes",
    "set_language",
}
# These need a nickname and a password.
NOT_FOR_GUESTS = {"forums:team", "password_change", "recovery_codes"}


def name_of(request: HttpRequest) -> str:
    return request.resolver_match.view_name if request.resolver_match else ""


def is_long_job(request: HttpRequest) -> bool:
    name = name_of(request)
    if request.method != "POST":
        return name in EXPORTS
    return name in LONG_POSTS or request.POST.get("action", "").partition(":")[0] == "roll_out"


def is_heavy(request: HttpRequest) -> bool:
    """Any upload is, because a picture is unpacked in a process of its own."""
    return name_of(request) in ODDS or is_long_job(request) or bool(request.FILES)


def is_removal(request: HttpRequest) -> bool:
    name = name_of(request)
    return name in REMOVALS or name.rpartition(":")[2].startswith("delete")


def is_write(request: HttpRequest) -> bool:
    return request.method == "POST" and name_of(request) not in READS
