from forums.models.accounts import Throttle, User
from forums.models.forums import Forum, Invitation, Membership, PublicModel

__all__ = ["Forum", "Invitation", "Membership", "PublicModel", "Throttle", "User"]
