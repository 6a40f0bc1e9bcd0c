"""A forum of made-up characters and fights for each stock system."""

import secrets

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

import characters.demo
import combat.demo
from forums.models import Forum, User
from forums.services.team import forum_create

NICKNAME = "demo"
FORUMS = {
    "duel": ("Академия Девяти Клинков", "Выдуманный форум: поединки на силу, ловкость и реакцию."),
    "wolves": ("Стая Туманного Бора", "Выдуманный форум: волки, три дайса и нежить."),
    "shinobi": ("Деревня Скрытого Камыша", "Выдуманный форум: шиноби, техники и чакра."),
}


@transaction.atomic
def install_demo() -> str:
    """Add the demo if it is not there yet, and say how to sign in to it."""
    if User.objects.named(NICKNAME).exists():
        return _(
            "The demo is already here. Sign in as “%(nickname)s”; to set a new password, run the "
            "command “reset-link %(nickname)s”."
        ) % {"nickname": NICKNAME}
    password = secrets.token_urlsafe(9)
    user = User.objects.create_user(NICKNAME, password)
    with translation.override("ru"):
        for system, (name, description) in FORUMS.items():
            forum = Forum(
                name=name, description=description, system=system, time_zone="Europe/Moscow"
            )
            forum_create(forum=forum, owner=user)
            combat.demo.populate(forum, characters.demo.populate(forum, user))
    sign_in = {"nickname": NICKNAME, "password": password}
    return _("To try the demo, sign in as “%(nickname)s” with the password %(password)s") % sign_in
