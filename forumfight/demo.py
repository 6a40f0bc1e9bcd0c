"""A forum of made-up characters and fights for each system that has a demo."""

import secrets

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

import characters.demo
import combat.services.demo
from characters.demo.ledger import keep_a_ledger
from forumfight.look.demo import banner
from forumfight.look.services import look_set
from forums.models import Forum, User
from forums.services.hosting import forum_approve
from forums.services.team import forum_create
from forums.systems import all_systems

NICKNAME = "demo"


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
        for system in all_systems():
            if not (demo := system.demo):
                continue
            forum = Forum(
                name=demo.name,
                description=demo.description,
                system=system.key,
                time_zone="Europe/Moscow",
            )
            forum_create(forum=forum, owner=user)
            forum_approve(forum=forum, approved=True)
            if accent := demo.accent:
                look_set(forum=forum, accent=accent, banner_part="middle", banner=banner(accent))
            cast = characters.demo.populate(forum, user)
            keep_a_ledger(forum, cast, user)
            import_string(settings.DEMO_CHECKS)(forum, cast, NICKNAME)
            combat.services.demo.populate(forum, cast)
    sign_in = {"nickname": NICKNAME, "password": password}
    return _("To try the demo, sign in as “%(nickname)s” with the password %(password)s") % sign_in
