from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from forums.addresses import address
from forums.limits import MAX_NAME, MAX_REMARK
from forums.models import Forum, PublicModel


class Tournament(PublicModel):
    """Its bracket is not stored, but follows from its seats and its fights."""

    class Kind(models.TextChoices):
        KNOCKOUT = "knockout", _("Knock-out")
        ROUND_ROBIN = "round_robin", _("Everyone against everyone")

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="tournaments")
    title = models.CharField(max_length=MAX_NAME)
    kind = models.CharField(max_length=12, choices=Kind)
    # The faces that the server rolled, which never change. Empty if the GM set the pairs.
    draw = models.JSONField(default=list)
    prizes = models.JSONField(default=list)
    author = models.CharField(max_length=150, blank=True)  # in whose name the prizes are given
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    called_off = models.CharField(max_length=MAX_REMARK, blank=True)  # the reason
    # The keys of its fights that the bracket has no place for. Tallies of wins leave them out.
    uncounted = models.JSONField(default=list, editable=False)
    # Rises whenever the bracket may have changed, so that a form drawn before is stale.
    version = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return address("tournaments:bracket", self.public_id)

    @property
    def is_running(self) -> bool:
        return not (self.finished_at or self.called_off)


class Seat(models.Model):
    """One character's part in a tournament."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="seats")
    character = models.ForeignKey("characters.Character", models.PROTECT, related_name="seats")
    number = models.PositiveSmallIntegerField()  # from 1, in the list that the draw picked from
    slot = models.PositiveSmallIntegerField()  # from 0, down the first stage
    withdrew_at = models.DateTimeField(null=True, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)  # once the tournament is over
    award = models.JSONField(null=True, blank=True)  # what was given, so that it can be taken back

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", name], name=f"one_seat_a_{name}")
            for name in ("character", "number", "slot")
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} of {self.tournament}"
