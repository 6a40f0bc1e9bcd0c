"""Every write to an application."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Application, Character
from characters.sheets.portraits import picture_bytes
from characters.sheets.services import (
    Details,
    character_create,
    forum_lock,
    holder_store,
    name_taken,
    refresh_under_lock,
    version_check,
)
from characters.systems.values import SheetData
from forums.accounts.throttle import allow
from forums.errors import Refusal
from forums.models import Forum
from forums.tokens import new_token, token_digest

PER_ADDRESS_HOURLY = 5
PER_FORUM_DAILY = 60


@transaction.atomic
def application_submit(
    *, forum: Forum, details: Details, sheet_data: SheetData[Any], token: str, address: str
) -> Application:
    forum_lock(forum)
    # A second tap on the button carries the same token.
    if sent := forum.application_set.filter(token_digest=token_digest(token)).first():
        return sent
    if not forum.applications_open:
        raise Refusal(_("This forum is not taking applications now."))
    _check_name(forum, details["name"])
    if not allow(f"apply:{forum.pk}:{address}", limit=PER_ADDRESS_HOURLY, per=timedelta(hours=1)):
        raise Refusal(_("Too many applications have come from your address. Try again in an hour."))
    if not allow(f"apply:{forum.pk}", limit=PER_FORUM_DAILY, per=timedelta(days=1)):
        raise Refusal(_("This forum has had all the applications it takes in a day. Try tomorrow."))
    application = Application(forum=forum, token_digest=token_digest(token))
    holder_store(application, sheet_data, details)
    return application


@transaction.atomic
def application_amend(
    *, application: Application, details: Details, sheet_data: SheetData[Any], version: int | None
) -> None:
    # The form took what only a GM may set from the version that was read before the lock.
    read = application.version
    refresh_under_lock(application)
    if not application.is_open:
        raise Refusal(_("This application has already been decided."))
    version_check(application, read)
    version_check(application, version)
    _check_name(application.forum, details["name"])
    holder_store(application, sheet_data, {**details, "status": Application.Status.WAITING})


@transaction.atomic
def application_review(
    *,
    application: Application,
    details: Details,
    sheet_data: SheetData[Any],
    status: str,
    user: AbstractBaseUser,
    version: int | None,
    is_finished: bool = True,
) -> None:
    refresh_under_lock(application)
    if application.character:
        raise Refusal(_("This application has already been decided."))
    version_check(application, version)
    comment = details.get("comment", application.comment)
    is_unsent = application.comment_is_draft or comment != application.comment
    decided = {
        "status": status,
        "comment_is_draft": is_unsent and not is_finished,
        **_comment(application, comment, status),
    }
    if status == Application.Status.APPROVED:
        decided["character"] = _admit(application, details, sheet_data, user)
    holder_store(application, sheet_data, {**details, **decided})


def _comment(application: Application, comment: str, status: str) -> dict[str, Any]:
    is_note = application.comment_is_note or comment != application.comment
    if status == Application.Status.RETURNED and application.status != status:
        is_note = False
    is_answered = not is_note and application.is_open and status not in Application.OPEN
    return {"comment": "" if is_answered else comment, "comment_is_note": is_note}


def _admit(
    application: Application, details: Details, sheet_data: SheetData[Any], user: AbstractBaseUser
) -> Character:
    with translation.override(application.forum.language):
        reason = _("The application is approved")
    kept = {name: value for name, value in details.items() if name != "comment"}
    return character_create(
        forum=application.forum,
        details={"portrait": picture_bytes(application.portrait.name), **kept},
        sheet_data=sheet_data,
        user=user,
        reason=reason,
    )


def _check_name(forum: Forum, name: str) -> None:
    # Among public names only, or the form would tell a player which hidden NPCs exist.
    if Character.objects.filter(forum=forum).public().called(name).exists():
        raise Refusal(name_taken(name))


def application_relink(*, application: Application) -> str:
    """A new private link in place of a lost one, of which only a digest was kept."""
    token = new_token()
    application.token_digest = token_digest(token)
    Application.objects.filter(pk=application.pk).update(token_digest=application.token_digest)
    return token
