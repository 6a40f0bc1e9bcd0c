from combat.models.drafts import Draft
from combat.models.encounters import Encounter, Participant
from combat.models.log import Correction, Roll, Round
from combat.models.reckonings import Reckoning

__all__ = ["Correction", "Draft", "Encounter", "Participant", "Reckoning", "Roll", "Round"]
