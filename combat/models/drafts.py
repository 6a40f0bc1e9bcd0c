from django.db import models

from combat.models.encounters import Encounter
from combat.rules.fingerprint import chained
from forums.records import Json


class Draft(models.Model):
    """A round that is being entered.

    The one after the last resolved round is the fight's present. An earlier one is a correction
    under way. A later one was set aside by an undo or a correction, and waits for its turn.
    """

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="drafts")
    number = models.PositiveIntegerField()
    # The page's fields exactly as they were typed, mistakes and all.
    values = models.JSONField(default=dict)
    # These four are in the fight file's own form.
    joins = models.JSONField(default=list)
    rulings = models.JSONField(default=list)
    sums = models.JSONField(default=list)
    withdrawn_dice = models.JSONField(default=list)
    # A correction's: {"replaces", "reason"}, and a typed "face" or the number of a new "roll".
    replacements = models.JSONField(default=list)
    # For each die field that was not typed by the GM: the face put there, and its origin.
    origins = models.JSONField(default=dict)
    pasted_posts = models.JSONField(default=list)
    touched = models.BooleanField(default=False)
    set_aside = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["encounter", "number"], name="one_draft_a_round")
        ]

    def __str__(self) -> str:
        return f"Draft of round {self.number}"

    @property
    def stamp(self) -> str:
        """Changes with every edit."""
        held = [self.pk, self.values, self.preamble, self.sums, self.replacements]
        return chained("", {"held": held})[:16]

    @property
    def preamble(self) -> Json:
        """What comes before the declarations, as the fight file holds it."""
        parts = {"joins": self.joins, "rulings": self.rulings}
        parts["withdrawn_dice"] = self.withdrawn_dice
        return {key: value for key, value in parts.items() if value}


class Sender(models.Model):
    """How far one open page's queue has come, so that a step sent again is not taken twice."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="senders")
    key = models.CharField(max_length=40)
    step = models.PositiveIntegerField()
    reply = models.JSONField()  # to that step, in case it was lost on the way
    heard_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encounter", "key"], name="one_sender_each")]

    def __str__(self) -> str:
        return f"Step {self.step} of {self.key}"
