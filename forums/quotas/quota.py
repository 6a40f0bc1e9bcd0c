from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from forums.models import ServerSettings, User

MEGABYTE = 2**20


@dataclass(frozen=True)
class Quota:
    """The first three are for all the forums that an account owns, together."""

    forums: int
    characters: int
    megabytes: int
    work_minutes: int  # in an hour


FOR_ACCOUNTS = Quota(forums=20, characters=5_000, megabytes=500, work_minutes=20)
FOR_TRIALS = Quota(forums=3, characters=200, megabytes=10, work_minutes=3)


def quota_of(user: User) -> Quota | None:
    """A host has none."""
    return None if user.is_host else replace(usual_quota_of(user), **user.quota)


def usual_quota_of(user: User) -> Quota:
    server = ServerSettings.current()
    if user.is_guest:
        return replace(FOR_TRIALS, **server.trial_quota)
    return replace(FOR_ACCOUNTS, **server.account_quota)


def way_to_more(user: User) -> str:
    """The last sentence of a refusal."""
    if user.is_guest:
        return _("An account has far more: create one, and this trial comes with you.")
    return with_contact(_("The server's host can raise the quota."))


def with_contact(text: str) -> str:
    contact = ServerSettings.current().contact
    return (
        f"{text} " + _("To reach the host: %(contact)s") % {"contact": contact} if contact else text
    )
