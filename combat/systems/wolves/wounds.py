"""The wounds that a wolf carries between fights."""

from characters.systems.harm import HarmPool
from combat.systems.wolves.rules.sheet import Sheet, wound_limit

WOUNDS = HarmPool(
    key="wounds",
    name=Sheet.POOLS["wounds"],
    counts_up=True,
    limit=lambda it: wound_limit(it.build.wounds, undead=it.build.undead),
    is_alive=lambda build: not build.dead,
)
