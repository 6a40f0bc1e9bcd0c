from django.db import models
from django.utils import timezone

from combat.models.drafts import Draft
from forums.limits import MAX_NAME, MAX_REMARK
from forums.tokens import link_stamp


class PlayerLink(models.Model):
    """Whoever holds its token acts for this one character. Only the token's digest is kept."""

    character = models.OneToOneField(
        "characters.Character", models.CASCADE, related_name="player_link"
    )
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Link for {self.character}"

    @property
    def stamp(self) -> str:
        return link_stamp(self.digest)


class Declaration(models.Model):
    """That a fighter has declared. What they declared is among the draft's values."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="declarations")
    fighter = models.CharField(max_length=MAX_NAME)
    by_player = models.BooleanField(default=False)
    post_url = models.URLField(max_length=500, blank=True)
    roll_for_me = models.BooleanField(default=False)
    # A returned declaration counts as not made, until it is sent again.
    returned = models.BooleanField(default=False)
    comment = models.CharField(max_length=MAX_REMARK, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["draft", "fighter"], name="one_declaration_each")
        ]

    def __str__(self) -> str:
        return f"Declaration of {self.fighter}"
