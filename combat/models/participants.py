from dataclasses import replace
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from forums.database.prepared import prepared
from forums.limits import MAX_NAME
from forums.models import PublicModel
from forums.names import Name


def protect_unless_absent(collector: Any, field: Any, found: Any, using: str) -> None:
    """A character who was taken out of a fight again has not fought, and can be deleted."""
    if present := found.filter(absent=False):
        models.PROTECT(collector, field, present, using)
    collector.add_field_update(field, None, list(found))


class PresentManager(models.Manager["Participant"]):
    def get_queryset(self) -> models.QuerySet["Participant"]:
        return super().get_queryset().filter(absent=False)


class Participant(PublicModel):
    """A fighter of a fight, and the saved character behind it if there is one.

    The row outlives the fighter's part in the fight, since rolls and undone rounds still name it.
    """

    class Result(models.TextChoices):
        WON = "won", _("victory")
        LOST = "lost", _("defeat")
        DRAWN = "drawn", _("draw")

    encounter = models.ForeignKey("combat.Encounter", models.CASCADE, related_name="participants")
    fighter = models.CharField(max_length=MAX_NAME)
    character = models.ForeignKey(
        "characters.Character", protect_unless_absent, null=True, related_name="participations"
    )
    # A newcomer's, as the fight file holds it. The other sheets are in the fight's setup.
    sheet = models.JSONField(null=True, blank=True)
    # Its `Name` on entering. Not in the sheet, where it would be part of the fingerprint.
    naming = models.JSONField(null=True, blank=True)
    # For the list of fights. Blank until the fighter is in the log.
    label = models.TextField(blank=True, editable=False)
    label_key = models.TextField(blank=True, editable=False)
    side = models.TextField(blank=True, editable=False)
    result = models.CharField(max_length=8, choices=Result, blank=True)
    # Neither in the log nor joining in the present round: withdrawn, or only in a correction.
    absent = models.BooleanField(default=False)
    entered_hidden = models.BooleanField(default=False)
    revealed = models.BooleanField(default=False)
    # Forum nicks whose pasted rolls the GM gave to this fighter. They serve in later fights too.
    nicks = models.JSONField(default=list)
    # The same for the forum's accounts whose posts were read from the thread.
    accounts = models.JSONField(default=list)

    objects = PresentManager()
    everyone: ClassVar[models.Manager["Participant"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["encounter", "fighter"], name="one_participant_each")
        ]

    def __str__(self) -> str:
        return f"{self.fighter} in {self.encounter}"

    def name(self, label: str) -> Name:
        """`label` is what the fight calls it, which a later rename of the character leaves."""
        character = self.character
        if character and character.name in (label, label.rpartition(" ")[0]):
            return character.naming.as_called(label)
        name = Name(**self.naming).as_called(label) if self.naming else Name(label)
        return replace(name, gender=character.naming.gender) if character else name

    @property
    def has_secret(self) -> bool:
        """Hiding a character hides it in the fights that it entered openly, too."""
        return self.entered_hidden or bool(self.character and self.character.hidden)

    @property
    def is_hidden(self) -> bool:
        return self.has_secret and not self.revealed


def casts() -> models.QuerySet[Participant]:
    """Everyone ever in a fight, with what a fight's pages need of their characters."""
    unread = ("description", "notes", "build", "extras", "name_key", "player_key", "created")
    return (
        Participant.everyone.select_related("character__player_link")
        .defer(*(f"character__{name}" for name in unread))
        .order_by("pk")
    )


@prepared
def cast_of(encounter: int) -> models.QuerySet[Participant]:
    return casts().filter(encounter=encounter)
