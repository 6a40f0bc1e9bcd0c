"""Characters, the catalogue they draw on, their history, and applications for new ones."""

import json
import zlib
from typing import Any, cast

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import get_language, pgettext_lazy

from characters.sheets.portraits import portrait_discard
from forums import names
from forums.addresses import address
from forums.database.searching import holds
from forums.limits import MAX_NAME, MAX_REMARK
from forums.models import Forum, PublicModel
from forums.names.searching import sought
from forums.text import search_key

MAX_URL = 500


class Named(PublicModel):
    forum = models.ForeignKey(Forum, models.CASCADE, related_name="%(class)s_set")
    name = models.CharField(max_length=MAX_NAME)
    # Text, because folding can lengthen a name: one ligature may become eighteen letters.
    name_key = models.TextField(editable=False)
    description = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = search_key(self.name)
        super().save(*args, **kwargs)


class Entry(Named):
    """A clan, trait, weapon or move. Its kind, which the system names, reads `numbers`."""

    kind = models.SlugField(db_index=False)
    numbers = models.JSONField(default=dict, blank=True)
    common = models.BooleanField(default=False)

    class Meta:
        ordering = ("name_key",)
        constraints = (
            models.UniqueConstraint(fields=("forum", "kind", "name_key"), name="entry_name_once"),
        )

    @property
    def version(self) -> int:
        """A checksum of all that a GM edits, so that a form drawn before a change is noticed."""
        content = [self.name, self.description, self.numbers, self.common]
        return zlib.crc32(json.dumps(content, sort_keys=True).encode())


class SheetHolder(Named):
    """Anything with a sheet: the system's own `build`, and the catalogue entries that it has."""

    class Gender(models.TextChoices):
        UNKNOWN = "", pgettext_lazy("gender", "not given")
        MASCULINE = "m", pgettext_lazy("gender", "he")
        FEMININE = "f", pgettext_lazy("gender", "she")
        NEUTER = "n", pgettext_lazy("gender", "it")

    gender = models.CharField(max_length=1, choices=Gender, blank=True)
    short_name = models.CharField(max_length=MAX_NAME, blank=True)
    name_cases = models.JSONField(default=dict, blank=True)  # as `Name.corrected`
    build = models.JSONField(default=dict, blank=True)
    entries = models.ManyToManyField(Entry, blank=True, related_name="%(class)s_set")
    # Rises with every change, so that a form drawn before one is not saved over it.
    version = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def naming(self) -> names.Name:
        gender = cast(names.Gender, self.gender)
        return names.Name(self.name, gender, self.short_name, self.name_cases)


class Beast(SheetHolder):
    """A template in the bestiary, from which a fight takes as many copies as it needs."""

    class Aim(models.TextChoices):
        BY_GM = "", pgettext_lazy("picks a target", "as I say")
        RANDOM = "random", pgettext_lazy("picks a target", "at random")
        WEAKEST = "weakest", pgettext_lazy("picks a target", "the weakest")
        REVENGE = "revenge", pgettext_lazy("picks a target", "whoever hit it last")

    hidden = models.BooleanField(default=False)
    aim = models.CharField(max_length=8, choices=Aim, blank=True)  # how it picks its targets

    class Meta:
        ordering = ("name_key",)
        constraints = (
            models.UniqueConstraint(fields=("forum", "name_key"), name="beast_name_once"),
        )


class Persona(SheetHolder):
    """What a character and the application for it have in common."""

    player_name = models.CharField(max_length=MAX_NAME, blank=True)
    profile_url = models.URLField(max_length=MAX_URL, blank=True)
    portrait = models.FileField(upload_to="portraits", blank=True)
    created = models.DateTimeField(default=timezone.now)
    # The values of the forum's extra fields, by key. Some are for GMs alone.
    extras = models.JSONField(default=dict, blank=True)

    class Meta:
        abstract = True

    @property
    def portrait_stamp(self) -> str:
        """Part of the portrait's address, so that a browser can keep each picture for good."""
        return (self.portrait.name or "").rpartition("/")[2].partition(".")[0]


class CharacterQuerySet(models.QuerySet["Character"]):
    def public(self) -> "CharacterQuerySet":
        return self.filter(hidden=False)

    def active(self) -> "CharacterQuerySet":
        return self.filter(archived=False)

    def called(self, name: str) -> "CharacterQuerySet":
        return self.filter(name_key=search_key(name))

    def matching(self, query: str) -> "CharacterQuerySet":
        found = self
        for word in sought(query):
            found = found.filter(holds("name_key", word) | holds("player_key", word))
        return found


class Character(Persona):
    player_key = models.TextField(editable=False, blank=True)
    notes = models.TextField(blank=True)  # for GMs alone
    is_npc = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)  # no public page, and no stats in public fights
    archived = models.BooleanField(default=False)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ("name_key", "pk")
        indexes = (models.Index(fields=("forum", "name_key"), name="character_by_name"),)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.player_key = search_key(self.player_name)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return address("characters:detail", self.public_id)

    @property
    def portrait_url(self) -> str:
        if not self.portrait:
            return ""
        return address("characters:portrait", self.public_id, self.portrait_stamp)


class Change(models.Model):
    """One line of a character's history: what, who, when and why."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="history")
    created = models.DateTimeField(default=timezone.now)
    # A name and no key: the history outlives the account. Empty when time alone made the change.
    author = models.CharField(max_length=150, blank=True)
    reason = models.CharField(max_length=MAX_REMARK, blank=True)
    # Language -> lines. Worded when it happens, so that later rules cannot reword the past.
    wording = models.JSONField()
    private = models.BooleanField(default=False)
    # The key of the extra field that it tells of. Players see it only while they see that field.
    extra_field = models.CharField(max_length=16, blank=True)
    # See `characters.sheets.milestones`. Most lines have none.
    milestones = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return "; ".join(self.lines)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def lines(self) -> list[str]:
        for language in (get_language(), settings.LANGUAGE_CODE, *self.wording):
            if language in self.wording:
                return list(self.wording[language])
        return []


class Grant(models.Model):
    """One giving or taking, for any number of characters and counters."""

    class Cause(models.TextChoices):
        GM = "gm", pgettext_lazy("cause", "by the GM")
        FIGHT = "fight", pgettext_lazy("cause", "for a fight")
        CHECK = "check", pgettext_lazy("cause", "for a check")
        TOURNAMENT = "tournament", pgettext_lazy("cause", "for a tournament")
        EDIT = "edit", pgettext_lazy("cause", "typed on the sheet")
        TABLE = "table", pgettext_lazy("cause", "from a table")

    # The others only put the books right.
    EARNED = (Cause.GM, Cause.FIGHT, Cause.CHECK, Cause.TOURNAMENT)

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="grants")
    number = models.PositiveIntegerField()  # Unlike the key, it survives an archive.
    cause = models.CharField(max_length=10, choices=Cause)
    created = models.DateTimeField(default=timezone.now)
    author = models.CharField(max_length=150, blank=True)
    reason = models.CharField(max_length=MAX_REMARK, blank=True)
    reversed_at = models.DateTimeField(null=True, blank=True)
    reversed_by = models.CharField(max_length=150, blank=True)
    reversal_reason = models.CharField(max_length=MAX_REMARK, blank=True)

    class Meta:
        ordering = ("-number",)
        constraints = (
            models.UniqueConstraint(fields=("forum", "number"), name="grant_number_once"),
        )

    def __str__(self) -> str:
        return f"{self.number}: {self.reason}"


class GrantLine(models.Model):
    grant = models.ForeignKey(Grant, models.CASCADE, related_name="lines")
    character = models.ForeignKey(Character, models.CASCADE, related_name="grant_lines")
    counter = models.TextField()  # its key
    name = models.CharField(max_length=MAX_NAME)  # the counter's, for when the forum has it no more
    amount = models.IntegerField()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.name} {self.amount:+}"


class Application(Persona):
    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("application", "Waiting for the GM")
        RETURNED = "returned", pgettext_lazy("application", "Returned for changes")
        APPROVED = "approved", pgettext_lazy("application", "Approved")
        DECLINED = "declined", pgettext_lazy("application", "Declined")

    OPEN = (Status.WAITING, Status.RETURNED)

    token_digest = models.CharField(max_length=64, unique=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    wishes = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    # Any other comment asks for changes, and is out of date once the application is decided.
    comment_is_note = models.BooleanField(default=False)
    # Kept while its GM went to add to the catalogue. The applicant does not see it yet.
    comment_is_draft = models.BooleanField(default=False)
    character = models.OneToOneField(Character, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ("created", "pk")

    def get_absolute_url(self) -> str:
        return address("characters:review", self.public_id)

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN


# A signal, because these rows also go in a cascade, which calls none of our code.
@receiver(post_delete, sender=Character)
@receiver(post_delete, sender=Application)
def _discard_portrait(instance: Persona, **_details: Any) -> None:
    portrait_discard(instance.portrait)
