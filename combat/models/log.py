"""What has happened in a fight. Rows are added here; none is rewritten or erased."""

from typing import Any, NoReturn

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from combat.drafting.fields import skipped_in
from combat.models.encounters import Encounter
from combat.models.fields import CompactEncoder
from combat.rules.dice import Die
from combat.rules.fight_file import PlayedRound
from combat.rules.fingerprint import chained
from combat.rules.state import AnyState
from forums.limits import MAX_NAME, MAX_REMARK
from forums.records import Json


class Correction(models.Model):
    """Why the rounds from `number` on were superseded."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="corrections")
    number = models.PositiveIntegerField()
    is_undo = models.BooleanField(default=False)
    reason = models.CharField(max_length=MAX_REMARK, blank=True)
    # True while the forum still shows posts that this correction has made wrong.
    needs_notice = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Correction of round {self.number}"


class Round(models.Model):
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    # The round as the fight file holds it: declarations and dice.
    record = models.JSONField()
    events = models.JSONField()
    state = models.JSONField()
    unused_dice = models.JSONField(default=list)
    fingerprint = models.CharField(max_length=64)
    words = models.TextField(blank=True)
    # Its sentences, as a `Story`. Without them it is told in the plain style.
    story = models.JSONField(default=dict, encoder=CompactEncoder)
    # Whose move its post says is next, so that a name corrected later does not change the post.
    called = models.JSONField(null=True, blank=True)
    pasted_posts = models.JSONField(default=list)
    # Pairs of a fighter and the link to the post in which their player declared.
    player_posts = models.JSONField(default=list)
    # What an undo gives back besides the record. `declared` has a fighter, `by_player` and
    # `roll_for_me` for each declaration; `unrecorded`, the fields that a skip or ending left out.
    declared = models.JSONField(default=list)
    unrecorded = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    posted = models.BooleanField(default=False)
    post_url = models.URLField(max_length=500, blank=True)
    # Given a full index, SQLite would look for current rounds among its NULLs: nearly every row.
    superseded_by = models.ForeignKey(
        Correction, models.CASCADE, null=True, related_name="rounds", db_index=False
    )

    class Meta:
        indexes = [
            models.Index(
                fields=["encounter"],
                condition=models.Q(posted=False, superseded_by=None),
                name="unposted_rounds",
            ),
            models.Index(
                fields=["superseded_by"],
                condition=models.Q(superseded_by__isnull=False),
                name="superseded_rounds",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["encounter", "number"],
                condition=models.Q(superseded_by=None),
                name="one_current_round_each",
            )
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.encounter.get_absolute_url()}rounds/{self.number}/"

    def refresh_from_db(
        self, using: Any = None, fields: Any = None, *more: Any, **named: Any
    ) -> None:
        """Whoever wants one of the fields that were not read will want the others."""
        deferred = self.get_deferred_fields()
        if fields and deferred.intersection(fields):
            fields = deferred.union(fields)
        super().refresh_from_db(using, fields, *more, **named)

    @cached_property
    def name(self) -> str:
        """Tells this version of the round, and of its post, from any other."""
        return f"{self.number}-{chained(self.fingerprint, {'words': self.words})[:12]}"

    @cached_property
    def after(self) -> AnyState:
        if self.fingerprint == self.encounter.fingerprint:
            return self.encounter.current
        return self.encounter.states.load(self.state)

    @cached_property
    def played(self) -> PlayedRound:
        return PlayedRound(
            record=self.record,
            events=self.encounter.referee.load_events(self.events),
            state=self.after,
            fingerprint=self.fingerprint,
            unused=tuple(map(tuple, self.unused_dice)),
            skipped=skipped_in(self.after, self.unrecorded),
            story=self.story,
        )


class Roll(models.Model):
    """A die that the server rolled, or a face that the GM put in its place with a reason.

    A second roll for a die counts only once it `replaces` the first: a correction's does not until
    the correction is agreed.
    """

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="rolls")
    number = models.PositiveIntegerField()
    round = models.PositiveIntegerField()
    fighter = models.CharField(max_length=MAX_NAME)
    purpose = models.CharField(max_length=MAX_NAME)
    index = models.PositiveIntegerField()
    sides = models.PositiveIntegerField()
    face = models.PositiveIntegerField()
    origin = models.CharField(max_length=8)
    replaces = models.PositiveIntegerField(null=True)
    reason = models.CharField(max_length=MAX_REMARK, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["encounter", "round", "number"])]
        constraints = [
            models.UniqueConstraint(fields=["encounter", "number"], name="one_roll_a_number"),
            models.CheckConstraint(
                condition=models.Q(face__gte=1, face__lte=models.F("sides")), name="possible_face"
            ),
        ]

    def __str__(self) -> str:
        return f"#{self.number}: d{self.sides} = {self.face}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A roll cannot be changed. Replace it, with a reason.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A roll cannot be erased.")

    @cached_property
    def die(self) -> Die:
        return Die(self.fighter, self.purpose, self.index, self.sides)

    def entry(self) -> Json:
        """The roll as the fight file holds it."""
        names = ["number", "round", "fighter", "purpose", "index", "sides", "face", "origin"]
        if self.replaces:
            names += ["replaces", "reason"]
        return {name: getattr(self, name) for name in names}
