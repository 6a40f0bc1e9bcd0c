from django.db import models

from combat.models.encounters import Encounter


class Draft(models.Model):
    """A round that is being entered.

    The one after the last resolved round is the fight's present. An earlier one is a correction
    under way. A later one was set aside by an undo or a correction, and waits for its turn.
    """

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="drafts")
    number = models.PositiveIntegerField()
    # The page's fields exactly as they were typed, mistakes and all.
    values = models.JSONField(default=dict)
    # These three are in the fight file's own form.
    joins = models.JSONField(default=list)
    rulings = models.JSONField(default=list)
    sums = models.JSONField(default=list)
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
