from forums.models.accounts import RecoveryCode, Throttle, User
from forums.models.forums import Forum, Invitation, Membership, PublicModel
from forums.models.receipts import Receipt
from forums.models.server import ServerSettings
from forums.models.staging import Staging
from forums.models.system_drafts import SystemDraft
from forums.models.system_versions import SystemVersion

__all__ = [
    "Forum",
    "Invitation",
    "Membership",
    "PublicModel",
    "Receipt",
    "RecoveryCode",
    "ServerSettings",
    "Staging",
    "SystemDraft",
    "SystemVersion",
    "Throttle",
    "User",
]
