"""The things that a game system's fighters have and roll, and what the system calls them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from characters.rules.moves import Effect
from forums.errors import Refusal
from forums.phrases import Phrase, gettext_lazy, pgettext_lazy
from forums.phrases import gettext as _


@dataclass(frozen=True)
class Status:
    name: Phrase
    news: Phrase = ""  # of a fighter who comes to it: "%(name)s dies." Or else the name is told.
    can_act: bool = False
    is_final: bool = False  # effects neither hurt nor heal any more


FIGHTING = "fighting"
_GOES_DOWN = gettext_lazy("%(name)s goes down.")
COMMON_STATUSES: Mapping[str, Status] = {
    FIGHTING: Status(
        pgettext_lazy("fighter's status", "fighting"),
        gettext_lazy("%(name)s recovers."),
        can_act=True,
    ),
    "weakened": Status(
        pgettext_lazy("fighter's status", "weakened"),
        gettext_lazy("%(name)s is weakened."),
        can_act=True,
    ),
    "down": Status(pgettext_lazy("fighter's status", "down"), _GOES_DOWN, is_final=True),
    "unconscious": Status(
        pgettext_lazy("fighter's status", "unconscious"),
        gettext_lazy("%(name)s falls unconscious."),
    ),
    "dead": Status(
        pgettext_lazy("fighter's status", "dead"), gettext_lazy("%(name)s dies."), is_final=True
    ),
    "fled": Status(
        pgettext_lazy("fighter's status", "fled"), gettext_lazy("%(name)s flees."), is_final=True
    ),
    "surrendered": Status(
        pgettext_lazy("fighter's status", "surrendered"),
        gettext_lazy("%(name)s surrenders."),
        is_final=True,
    ),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Vocabulary:
    """Each mapping leads from a stored key to its words, which may be any text at all."""

    pools: Mapping[str, Phrase] = field(default_factory=dict)
    life: str | None = ""  # the pool that damage comes out of, if not the first; None for none
    cost: str = ""  # the pool that pays for moves, if that is not the last
    bonuses: Mapping[str, Phrase] = field(default_factory=dict)  # what an effect can raise
    conditions: Mapping[str, Phrase] = field(default_factory=dict)  # that a GM can give by name
    has_counters: bool = False  # whether more of a pool can be worse, as with wounds
    has_sure_hits: bool = True  # whether the rules know what a hit is
    has_further_blows: bool = False  # a boss's extra attacks, and moves that strike several
    statuses: Mapping[str, Status] = field(default_factory=dict)  # besides the common ones
    # Left empty, these three are the referee's PURPOSES and SYNONYMS, and the narrator's CAUSES.
    purposes: Mapping[str, Phrase] = field(default_factory=dict)
    synonyms: Mapping[str, str] = field(default_factory=dict)
    causes: Mapping[str, Phrase] = field(default_factory=dict)

    @cached_property
    def life_pool(self) -> str:
        return "" if self.life is None else self.life or next(iter(self.pools), "")

    @cached_property
    def cost_pool(self) -> str:
        return self.cost or next(reversed(list(self.pools)), "")

    @cached_property
    def able(self) -> frozenset[str]:
        """The statuses in which a fighter acts."""
        statuses = {**COMMON_STATUSES, **self.statuses}
        return frozenset(key for key, status in statuses.items() if status.can_act)

    def status(self, key: str) -> Status:
        return self.statuses.get(key) or COMMON_STATUSES.get(key) or Status(key, _GOES_DOWN)

    def check_effect(self, effect: Effect) -> None:
        if effect.kind == "sure_hit" and not self.has_sure_hits:
            raise Refusal(_("This system has no sure hits. Add to a roll instead."))
        if effect.kind == "bonus":
            known = self.bonuses
        elif effect.changes_pool and (effect.to or self.life is None):
            known = self.pools
        else:
            return
        if effect.to not in known:
            raise Refusal(
                _("An effect cannot change “%(to)s”. It can change: %(known)s.")
                % {"to": effect.to, "known": ", ".join(known)}
            )
