from forums.models.accounts import Throttle, User
from forums.models.forums import Forum, Invitation, Membership, PublicModel
from forums.models.receipts import Receipt

__all__ = ["Forum", "Invitation", "Membership", "PublicModel", "Receipt", "Throttle", "User"]
