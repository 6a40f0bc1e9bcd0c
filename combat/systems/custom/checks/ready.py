"""Checks to start from, written for the forum's own numbers and in its language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from characters.ledger.services import field_add
from characters.sheets.locking import forum_lock
from combat.models import Check
from combat.systems.custom.checks.services import check_add
from combat.systems.custom.checks.surroundings import (
    DIFFICULTY,
    MODIFIER,
    STAT_BONUS,
    Holding,
    Surroundings,
)
from combat.systems.custom.rules.names import name_key, spelt
from forums.dice.cleaning import stems_of
from forums.models import Forum
from forums.phrases import Phrase
from forums.records import Json
from forums.wordings.placeholders import Placeholder


@dataclass(frozen=True)
class Writer:
    surroundings: Surroundings
    bonus: str  # a formula, or empty
    pool: str

    def stage(self, name: str, formula: str, *rows: Json) -> list[Json]:
        """A roll, and the table of its outcomes."""
        name = self.surroundings.free_name(name)
        return [{"roll": name, "formula": formula}, {"on": spelt(name), "table": list(rows)}]

    def d20(self, name: str, *rows: Json) -> list[Json]:
        return self.stage(name, " + ".join(filter(None, ("1d20", self.bonus))), *rows)

    def gain(self, amount: int) -> list[Json]:
        return [{"gain": self.pool, "amount": str(amount)}]


def _row(span: str, outcome: str, text: str, then: list[Json] | None = None) -> Json:
    low, _dots, high = span.partition("..")
    text %= {"name": Placeholder("actor").written(translation.get_language())}
    row = {"from": low, "to": high, "outcome": outcome, "text": text, "then": then}
    return {key: value for key, value in row.items() if value}


def _hunt(it: Writer) -> list[Json]:
    def chase(needed: int, worth: int, caught: str) -> list[Json]:
        missed = _(
            "But the prey slips away at the last moment.\n"
            "A twig snaps underfoot, and the prey is gone.\n"
            "The leap falls just short."
        )
        return it.d20(
            pgettext("name of a roll", "chase"),
            _row(f"..{needed - 1}", pgettext("outcome", "got away"), missed),
            _row(f"{needed}..", pgettext("outcome", "caught"), caught, it.gain(worth)),
        )

    nothing = _(
        "%(name)s circles the woods for a long time, but finds no fresh trail.\n"
        "%(name)s picks up a scent and loses it by the stream."
    )
    hare = _("%(name)s starts a hare from under a bush.\n%(name)s picks up a hare's trail.")
    big = _("%(name)s tracks big game to the water.\n%(name)s creeps up on big game.")
    hare_caught = _("One leap, and the hare is caught.\nIt twists and turns, but cannot get away.")
    big_caught = _("The prey stumbles, and that is enough.\nAfter a long chase it is brought down.")
    return it.d20(
        pgettext("name of a roll", "search"),
        _row("..6", pgettext("outcome", "no trail"), nothing),
        _row("7..17", pgettext("outcome", "a hare"), hare, chase(9, 1, hare_caught)),
        _row("18..", pgettext("outcome", "big game"), big, chase(13, 3, big_caught)),
    )


def _gathering(it: Writer) -> list[Json]:
    nothing = _(
        "%(name)s finds nothing but weeds.\n%(name)s comes back with nothing: all has withered."
    )
    some = _("%(name)s finds a few good stems.\n%(name)s gathers a small bunch by the stream.")
    plenty = _(
        "%(name)s finds more herbs than one can carry.\n"
        "%(name)s comes upon a whole glade of healing herbs."
    )
    return it.d20(
        pgettext("name of a roll", "search"),
        _row("..7", pgettext("outcome", "nothing"), nothing),
        _row("8..17", pgettext("outcome", "a bunch"), some, it.gain(1)),
        _row("18..", pgettext("outcome", "a whole glade"), plenty, it.gain(3)),
    )


def _training(it: Writer) -> list[Json]:
    poor = _(
        "%(name)s makes the same mistake again and again.\n"
        "%(name)s tries hard, but nothing comes of it today."
    )
    good = _(
        "%(name)s goes over the move again and again, until it works.\n%(name)s makes progress."
    )
    best = _(
        "%(name)s does it all without a single slip.\n"
        "%(name)s grasps at last what has been out of reach for so long."
    )
    return it.d20(
        pgettext("name of a roll", "effort"),
        _row("..6", pgettext("outcome", "no progress"), poor),
        _row("7..18", pgettext("outcome", "progress"), good, it.gain(1)),
        _row("19..", pgettext("outcome", "a breakthrough"), best, it.gain(2)),
    )


def _against(it: Writer) -> list[Json]:
    bonus, modifier, needed = map(it.surroundings.name_of, (STAT_BONUS, MODIFIER, DIFFICULTY))
    return it.stage(
        pgettext("name of a roll", "roll"),
        f"1d20 + {bonus} + {modifier}",
        _row(f"{needed}..", pgettext("outcome", "success"), ""),
        _row("..", pgettext("outcome", "failure"), ""),
    )


def _table(it: Writer) -> list[Json]:
    quiet = _("%(name)s has a quiet journey.\n%(name)s meets nobody on the way.")
    weather = _("%(name)s loses the path in a thick fog.\n%(name)s is caught in a storm.")
    stranger = _("%(name)s sees that someone is following.\n%(name)s runs into a stranger.")
    find = _("%(name)s comes upon a hidden store.\n%(name)s spots something in the grass.")
    ambush = _("%(name)s sees the trap too late!\n%(name)s walks into an ambush!")
    return it.stage(
        pgettext("name of a roll", "chance"),
        "1d100",
        _row("1..40", pgettext("outcome", "all quiet"), quiet),
        _row("41..65", pgettext("outcome", "foul weather"), weather),
        _row("66..85", pgettext("outcome", "a stranger"), stranger),
        _row("86..95", pgettext("outcome", "a find"), find),
        _row("96..100", pgettext("outcome", "an ambush"), ambush),
    )


@dataclass(frozen=True)
class Ready:
    name: Phrase
    about: Phrase
    steps: Callable[[Writer], list[Json]]
    counter: Phrase = ""  # what it gives. One that gives something is helped by a stat.


READY = {
    "hunt": Ready(
        pgettext_lazy("check", "Hunt"),
        gettext_lazy("Two stages: find the prey, then catch it."),
        _hunt,
        pgettext_lazy("counter", "Prey"),
    ),
    "gathering": Ready(
        pgettext_lazy("check", "Gathering herbs"),
        gettext_lazy("One roll says how much is found."),
        _gathering,
        pgettext_lazy("counter", "Healing herbs"),
    ),
    "training": Ready(
        pgettext_lazy("check", "Training"),
        gettext_lazy("One roll says how much is learnt."),
        _training,
        pgettext_lazy("counter", "Experience points"),
    ),
    "against": Ready(
        pgettext_lazy("check", "Roll against a number"),
        gettext_lazy("Success or failure. You name the stat and the difficulty each time."),
        _against,
    ),
    "table": Ready(
        pgettext_lazy("check", "Random event"),
        gettext_lazy("A random table on a d100: encounters, weather, finds."),
        _table,
    ),
    "blank": Ready(
        pgettext_lazy("check", "Your own check"),
        gettext_lazy("Start from an empty page."),
        lambda it: [],
    ),
}


NEW_COUNTER = "new"


class Offer(NamedTuple):
    """A ready check, and where what it gives may go."""

    key: str
    ready: Ready
    places: list[Holding]
    likeliest: str  # one of their keys, or `NEW_COUNTER`
    new_name: str  # empty if the sheets have that counter already


def offers_of(surroundings: Surroundings) -> list[Offer]:
    """A counter is taken for the check's own by any word, as "herbs" is for "Healing herbs"."""
    counters = [(it, it.counter.in_build) for it in surroundings.holdings.values() if it.counter]
    places = [each for each, own in counters if not own or own.pool]
    offers = []
    for key, ready in READY.items():
        with translation.override(surroundings.forum.language):
            name = str(ready.counter)
        same = [it for it in surroundings.holdings.values() if name_key(it.name) == name_key(name)]
        alike = [it for it in places if {*stems_of(it.name)} <= {*stems_of(name)}]
        likeliest = next((it.key for it in (*same, *alike)), NEW_COUNTER)
        own = [*places, *(it for it in same if it not in places)] if name else []
        offers.append(Offer(key, ready, own, likeliest, "" if same else name))
    return offers


@transaction.atomic
def check_add_ready(*, forum: Forum, key: str, knack: str = "", into: str = "") -> Check:
    """`knack` is the key of the number that helps, and `into` of the counter that gains.

    Without `into` it is the likeliest one. A counter that the sheets lack is added.
    """
    forum_lock(forum)
    with translation.override(forum.language):
        surroundings = Surroundings(forum)
        offer = next(each for each in offers_of(surroundings) if each.key == key)
        if into not in {NEW_COUNTER if offer.new_name else None, *(it.key for it in offer.places)}:
            into = offer.likeliest
        if into == NEW_COUNTER and offer.new_name:
            into = field_add(forum=forum, name=offer.new_name, kind="counter").key
            surroundings = Surroundings(forum)
        bonus = next((each.bonus for each in surroundings.knacks if each.key == knack), "")
        steps = offer.ready.steps(Writer(surroundings, bonus, _pool_of(surroundings, into)))
        return check_add(forum=forum, action={"name": str(offer.ready.name), "steps": steps})


def _pool_of(surroundings: Surroundings, key: str) -> str:
    """Its name in the file, which may differ. Empty if the sheets keep no such thing."""
    for pool in surroundings.file.get("pools", ()):
        holding = surroundings.holdings.get(name_key(pool["name"]))
        if holding and holding.key == key:
            return str(pool["name"])
    return ""
