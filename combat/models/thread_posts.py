from django.db import models

from combat.models.encounters import Encounter
from combat.rules.fingerprint import chained
from forums.limits import MAX_NAME


class ThreadPost(models.Model):
    """A post that was read from the forum. It waits for the GM, or has been taken into a round.

    It belongs to a round's number, as a roll does, and so outlasts an undo or a correction.
    """

    class Doubt(models.TextChoices):
        EARLY = "early"  # written before the last round was resolved
        GM = "gm"  # it has the fight's fingerprint, or its author posts the rounds
        SHARED = "shared"  # in the dice thread, by one who is in another fight too
        ELSEWHERE = "elsewhere"  # in the dice thread, with a link to another thread

    class Change(models.TextChoices):
        EDITED = "edited"
        DELETED = "deleted"

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="thread_posts")
    round = models.PositiveIntegerField()
    # The forum's own numbers.
    thread = models.PositiveBigIntegerField()
    number = models.PositiveBigIntegerField()
    in_dice_thread = models.BooleanField(default=False)
    url = models.URLField(max_length=500)
    account = models.CharField(max_length=MAX_NAME, blank=True)  # empty for a guest
    author = models.CharField(max_length=MAX_NAME, blank=True)
    mask = models.CharField(max_length=MAX_NAME, blank=True)
    posted_at = models.DateTimeField()
    edited_at = models.DateTimeField(null=True, blank=True)
    text = models.TextField(blank=True)
    doubt = models.CharField(max_length=10, choices=Doubt, blank=True)

    is_taken = models.BooleanField(default=False)
    fighters = models.JSONField(default=list)  # for whom it was taken
    # What has become of it on the forum since it was taken.
    change = models.CharField(max_length=10, choices=Change, blank=True)
    changed_text = models.TextField(blank=True)
    needs_notice = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["encounter", "number"], name="one_thread_post_each")
        ]

    def __str__(self) -> str:
        return self.url

    @property
    def change_name(self) -> str:
        """Tells this change of the post from any other."""
        return f"{self.number}-{chained(self.change, {'text': self.changed_text})[:12]}"
