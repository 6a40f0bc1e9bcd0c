from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from combat.rules.fingerprint import chained
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from combat.systems.base import FightSystem, fight_system
from forums.limits import MAX_NAME, MAX_REMARK
from forums.models import Forum, PublicModel

if TYPE_CHECKING:
    from combat.models.log import Round


class Encounter(PublicModel):
    forum = models.ForeignKey(Forum, models.CASCADE, related_name="encounters")
    title = models.CharField(pgettext_lazy("fight", "Title"), max_length=MAX_REMARK)
    thread_url = models.URLField(_("Link to the thread"), max_length=500, blank=True)
    notes = models.TextField(_("Notes that only GMs see"), max_length=20_000, blank=True)
    show_odds = models.BooleanField(
        _("Show the odds on the public page and in the closing post"), default=False
    )
    revealed = models.BooleanField(_("Reveal the hidden stats to everyone"), default=False)
    players_act = models.BooleanField(default=False)  # on their private links
    deadline = models.DateTimeField(null=True, blank=True)  # of the present round
    round_hours = models.PositiveIntegerField(null=True, blank=True)

    # The fight file without its rounds: the sheets and house rules as they were at the start.
    setup = models.JSONField()
    # Copied from the last round, so that no page has to read the log to know where things stand.
    state = models.JSONField()
    fingerprint = models.CharField(max_length=64)
    round_count = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)
    roll_count = models.PositiveIntegerField(default=0)
    # What the fight did to each sheet, kept so that reopening can take it back.
    aftermath = models.JSONField(null=True, blank=True)

    # `version` counts changes to the log, and a form drawn from an older one is stale.
    version = models.PositiveIntegerField(default=1)
    # The digest of the request that made this version tells a double tap from a stale tab.
    last_request = models.CharField(max_length=64, blank=True)
    creation_key = models.CharField(max_length=64, blank=True, db_index=True)
    # `revision` counts everything that an open page should catch up with.
    revision = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    moved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["forum", "finished", "-moved_at"]),
            models.Index(fields=["forum", "-moved_at"]),
            models.Index(
                fields=["forum", "moved_at"],
                condition=models.Q(finished=False),
                name="running_fights",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("combat:fight", args=[self.public_id])

    @cached_property
    def desk_url(self) -> str:
        return reverse("combat:desk", args=[self.public_id])

    @property
    def system(self) -> FightSystem:
        return fight_system(self.setup["system"])

    @cached_property
    def referee(self) -> AnyReferee:
        return self.system.referee.from_json(self.setup)

    @cached_property
    def start(self) -> AnyState:
        return self.referee.start()

    @cached_property
    def current(self) -> AnyState:
        return self.referee.load_state(self.state)

    @property
    def log(self) -> "models.QuerySet[Round]":
        return self.rounds.filter(superseded_by=None).order_by("number")

    @property
    def has_secrets(self) -> bool:
        return not self.revealed and any(
            fighter["sheet"].get("hidden") for fighter in self.state["fighters"]
        )

    @cached_property
    def secret_newcomers(self) -> set[str]:
        """Hidden fighters who are only in a draft so far. Their rolls are on record already."""
        joins = () if self.revealed else self.drafts.values_list("joins", flat=True)
        return {sheet["id"] for sheets in joins for sheet in sheets if sheet.get("hidden")}

    def before(self, number: int) -> tuple[AnyState, str]:
        """The state and the fingerprint from which a round starts."""
        if number == self.round_count + 1:
            return self.current, self.fingerprint
        if number == 1:
            return self.start, chained("", self.setup)
        previous = self.log.get(number=number - 1)
        return previous.after, previous.fingerprint


class Participant(PublicModel):
    """A fighter of a fight, and the saved character behind it if there is one."""

    class Result(models.TextChoices):
        WON = "won", _("victory")
        LOST = "lost", _("defeat")
        DRAWN = "drawn", _("draw")

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="participants")
    fighter = models.CharField(max_length=MAX_NAME)
    character = models.ForeignKey(
        "characters.Character", models.PROTECT, null=True, related_name="participations"
    )
    result = models.CharField(max_length=8, choices=Result, blank=True)
    # Forum nicks whose pasted rolls the GM gave to this fighter. They serve in later fights too.
    nicks = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["encounter", "fighter"], name="one_participant_each")
        ]

    def __str__(self) -> str:
        return f"{self.fighter} in {self.encounter}"
