from collections.abc import Collection
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from characters.models import Character
from combat.models.memory import Memory, memory_of
from combat.models.participants import Participant, cast_of, casts
from combat.models.stored_states import StoredStates
from combat.narration.forum_wordings import ForumWordings
from combat.narration.storyteller import Storyteller
from combat.rules.fingerprint import chained
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from combat.systems.base import FightSystem
from forums.addresses import address
from forums.limits import MAX_REMARK
from forums.models import Forum, PublicModel
from forums.names import Names
from forums.systems import CUSTOM, GameSystem, house_rule_changes, system_of

if TYPE_CHECKING:
    from combat.models.drafts import Draft
    from combat.models.log import Round


class Encounter(PublicModel):
    forum = models.ForeignKey(Forum, models.CASCADE, related_name="encounters")
    tournament = models.ForeignKey(
        "combat.Tournament", models.SET_NULL, null=True, blank=True, related_name="fights"
    )
    title = models.CharField(pgettext_lazy("fight", "Title"), max_length=MAX_REMARK)
    title_key = models.TextField(blank=True, editable=False)
    thread_url = models.URLField(_("Link to the thread"), max_length=500, blank=True)
    dice_thread_url = models.URLField(_("Link to the dice thread"), max_length=500, blank=True)
    notes = models.TextField(_("Notes that only GMs see"), max_length=20_000, blank=True)
    show_odds = models.BooleanField(
        _("Show the odds on the public page and in the closing post"), default=False
    )
    players_act = models.BooleanField(default=False)  # on their private links
    deadline = models.DateTimeField(null=True, blank=True)  # of the present round
    round_hours = models.PositiveIntegerField(null=True, blank=True)

    # The fight file without its rounds: the sheets and house rules as they were at the start.
    setup = models.JSONField()
    # Copied from the last round, so that no page has to read the log to know where things stand.
    state = models.JSONField()
    fingerprint = models.CharField(max_length=64)
    last_used = models.JSONField(default=dict)  # as its story has it
    round_count = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)
    roll_count = models.PositiveIntegerField(default=0)
    # What the fight did to each sheet, kept so that reopening can take it back.
    aftermath = models.JSONField(null=True, blank=True)
    imported_as = models.CharField(max_length=80, blank=True)  # its `extent` then

    # `version` counts changes to the log, and a form drawn from an older one is stale.
    version = models.PositiveIntegerField(default=1)
    # The digest of the request that made this version tells a double tap from a stale tab.
    last_request = models.CharField(max_length=64, blank=True)
    # `revision` counts everything that an open page should catch up with.
    revision = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    moved_at = models.DateTimeField(default=timezone.now)

    # Stored through this very object, so that the page which follows need not load them again.
    just_resolved: "Round | None" = None
    just_begun: "Draft | None" = None

    class Meta:
        indexes = [
            models.Index(fields=["forum", "finished", "-moved_at"]),
            models.Index(fields=["forum", "-moved_at"]),
            # A search reads this alone, and not the rows with their sheets and rules.
            models.Index(fields=["forum", "title_key"], name="fight_by_title"),
            models.Index(
                fields=["forum", "moved_at"],
                condition=models.Q(finished=False),
                name="running_fights",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return address("combat:fight", self.public_id)

    @property
    def grant_number(self) -> int:
        """That of the grant with the fight's rewards, or 0."""
        return max(
            (receipt.get("grant", 0) for _fighter, receipt in self.aftermath or ()), default=0
        )

    @cached_property
    def gm_url(self) -> str:
        return address("combat:gm_page", self.public_id)

    @cached_property
    def memory(self) -> Memory:
        # Newcomers' sheets are not in the setup, so its size would not show theirs.
        if not self.pk or len(self.state["fighters"]) > len(self.setup["fighters"]):
            return Memory()
        return memory_of(self.public_id, self.setup)

    @cached_property
    def game_system(self) -> GameSystem:
        if self.setup["system"] == CUSTOM:
            return self.memory.recall("system", None, lambda: system_of(self.setup))
        return system_of(self.setup)

    @property
    def system(self) -> FightSystem:
        fights: FightSystem = self.game_system.fights
        return fights

    @cached_property
    def referee(self) -> AnyReferee:
        system = self.system
        return self.memory.recall("referee", system, lambda: system.from_json(self.setup))

    @property
    def house_rules(self) -> list[str]:
        """Those that the fight began with, where they differ from the system's or the forum's."""
        if self.forum.has_defined_system:
            return [self._own_version()] if self.rules_differ else []
        book, own = self.game_system.rulebook, self.referee.setup.rules
        since = house_rule_changes(book, own, since=self.forum.rules)
        return list(dict.fromkeys([*house_rule_changes(book, own), *since]))

    @property
    def rules_differ(self) -> bool:
        """Whether the forum's system or house rules have changed since."""
        if self.forum.has_defined_system:
            is_copy = self.forum.definition == self.setup.get("definition")
            return not is_copy and self.game_system.stamp != self.forum.game_system.stamp
        return bool(self.referee.setup.rules != self.forum.rules)

    def _own_version(self) -> str:
        name, number = self.game_system.rulebook.name, self.setup.get("system_version")
        # An imported fight's number is another forum's.
        if number and not self.imported_as:
            words = _("This fight: “%(name)s”, version %(number)s. The forum: version %(now)s.")
        else:
            words = _("This fight: “%(name)s”. The forum: “%(own)s”, version %(now)s.")
        now = {"own": self.forum.rulebook.name, "now": self.forum.system_version}
        return words % {"name": name, "number": number, **now}

    @property
    def forum_as_begun(self) -> Forum:
        """A copy, never to be saved, that reads sheets by this fight's system and version."""
        forum = copy(self.forum)
        if forum.has_defined_system:
            forum.system, forum.definition = self.setup["system"], self.setup.get("definition")
            forum.house_rules = self.setup.get("rules", {})
        return forum

    @cached_property
    def start(self) -> AnyState:
        return self.referee.start()

    @cached_property
    def current(self) -> AnyState:
        given = self.referee, self.state
        return self.memory.recall("state", given, lambda: self.states.load(self.state))

    @cached_property
    def states(self) -> StoredStates:
        newcomers = [each.sheet for each in self.cast if each.sheet]
        make = partial(StoredStates, self.referee, self.setup, newcomers)
        return make() if newcomers else self.memory.recall("states", self.referee, make)

    @cached_property
    def cast(self) -> list[Participant]:
        """Everyone who has ever been in the fight or its drafts."""
        return cast_of(self.pk) if self.pk else []

    def forget_cast(self) -> None:
        for name in ("cast", "states", "hidden", "names"):
            vars(self).pop(name, None)

    @property
    def labels(self) -> dict[str, str]:
        """How each fighter's name is spelt in this fight."""
        sheets = (*self.setup["fighters"], *(each.sheet for each in self.cast if each.sheet))
        return {sheet["id"]: sheet.get("name") or sheet["id"] for sheet in sheets}

    @cached_property
    def names(self) -> Names:
        labels = self.labels
        cast = (each for each in self.cast if each.fighter in labels)
        return Names.among({each.fighter: each.name(labels[each.fighter]) for each in cast})

    @property
    def unplayed(self) -> frozenset[str]:
        """The fighters whom no player plays."""
        played = {
            fighter
            for fighter, character in self.characters.items()
            if not character.is_npc or (self.players_act and hasattr(character, "player_link"))
        }
        return frozenset(each.fighter for each in self.cast) - played

    @property
    def characters(self) -> dict[str, Character]:
        return {each.fighter: each.character for each in self.cast if each.character}

    @property
    def log(self) -> "models.QuerySet[Round]":
        return self.rounds.filter(superseded_by=None).order_by("number")

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The fighters whose numbers only GMs see, in every round and roll of the fight."""
        return frozenset(each.fighter for each in self.cast if each.is_hidden)

    @property
    def has_secrets(self) -> bool:
        return bool(self.hidden) and not self.hidden.isdisjoint(self.current.by_id)

    @property
    def revealed(self) -> bool:
        return not self.hidden and any(each.revealed for each in self.cast)

    @property
    def last_open_round(self) -> int:
        """The present round, or the last one of a fight that is over, which can be corrected."""
        return self.round_count + (not self.finished)

    @property
    def is_deletable(self) -> bool:
        """Nothing on record may be erased, unless it is only a copy of a file."""
        if self.imported_as == self.extent:
            return True
        return not self.roll_count and not self.rounds.exists()

    @property
    def extent(self) -> str:
        return f"{self.fingerprint}:{self.roll_count}"

    def before(self, number: int) -> tuple[AnyState, str]:
        """The state and the fingerprint from which a round starts."""
        if number == self.round_count + 1:
            return self.current, self.fingerprint
        if number == 1:
            return self.start, chained("", self.setup)
        previous = self.log.get(number=number - 1)
        return previous.after, previous.fingerprint

    @property
    def storyteller(self) -> Storyteller:
        forum = self.forum
        return self.system.storyteller(
            forum.language,
            plain=forum.post_style.get("plain", False),
            own=ForumWordings.on(forum.wordings, self.setup["system"], forum.language),
            names=self.names,
            veiled=self.hidden,
            seed=self.title,
        )


def load_casts(encounters: Collection[Encounter]) -> None:
    """Read `cast` for many fights at once."""
    by_key = {each.pk: each for each in encounters}
    for each in encounters:
        each.cast = []
    for participant in casts().filter(encounter__in=by_key):
        by_key[participant.encounter_id].cast.append(participant)
