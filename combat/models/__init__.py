from combat.models.cached_odds import CachedOdds
from combat.models.checks import Attempt, Check, CheckEntry
from combat.models.drafts import Draft, Sender
from combat.models.encounters import Encounter
from combat.models.log import Correction, Roll, Round
from combat.models.participants import Participant
from combat.models.players import Declaration, PlayerLink
from combat.models.thread_posts import ThreadPost
from combat.models.tournaments import Seat, Tournament

__all__ = [
    "Attempt",
    "CachedOdds",
    "Check",
    "CheckEntry",
    "Correction",
    "Declaration",
    "Draft",
    "Encounter",
    "Participant",
    "PlayerLink",
    "Roll",
    "Round",
    "Seat",
    "Sender",
    "ThreadPost",
    "Tournament",
]
