"""A forum's checks, and their log. Entries are added; none is rewritten or erased."""

from hashlib import sha256

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from combat.checks.records import Result
from forums.limits import MAX_NAME, MAX_REMARK
from forums.models import Forum
from forums.records import Json, load
from forums.text import search_key
from forums.tokens import PUBLIC_ID_LENGTH, new_public_id


class Check(models.Model):
    """One without an outline belongs to the forum's defined system, which holds its steps."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="checks")
    key = models.CharField(max_length=PUBLIC_ID_LENGTH, default=new_public_id)
    name = models.CharField(max_length=MAX_NAME)
    weekly_limit = models.PositiveIntegerField(null=True, blank=True)  # for each character
    open_to_players = models.BooleanField(default=False)
    inputs = models.JSONField(default=dict)  # the usual numbers and options, by their identities
    # As in a `SystemDraft`, with one action and nothing else.
    outline = models.JSONField(default=dict)
    history = models.JSONField(default=list)
    clashes = models.JSONField(default=list)
    senders = models.JSONField(default=list)
    # What the outline calls each stat and counter, by their lasting keys, to follow a renaming.
    names = models.JSONField(default=list)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("forum", "key"), name="check_key_once"),)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("checks:roll", args=[self.forum.public_id, self.key])

    @property
    def is_own(self) -> bool:
        return bool(self.outline)

    @cached_property
    def action(self) -> Json:
        """Empty if the forum's system has it no more."""
        own: list[Json] = self.outline.get("actions", [])
        return own[0] if own else system_checks(self.forum).get(self.key, {})


def system_checks(forum: Forum) -> dict[str, Json]:
    """The actions of a defined system that are checks, by keys that outlast a renaming."""
    found = {}
    for action in forum.definition.get("actions", ()) if forum.definition else ():
        if action.get("kind") == "check":
            identity = action.get("id") or search_key(action["name"])
            found[sha256(identity.encode()).hexdigest()[:PUBLIC_ID_LENGTH]] = action
    return found


class CheckEntry(models.Model):
    """One rolling of a check, for one character or many."""

    forum = models.ForeignKey(Forum, models.CASCADE, related_name="check_entries")
    number = models.PositiveIntegerField()
    check_key = models.CharField(max_length=PUBLIC_ID_LENGTH)  # The check may be gone.
    name = models.CharField(max_length=MAX_NAME)
    inputs = models.JSONField(default=list)  # pairs of a name and what was chosen
    words = models.TextField(blank=True)  # the GM's own
    author = models.CharField(max_length=150, blank=True)  # empty if a player rolled it
    last_roll = models.PositiveIntegerField()  # the number of the server's latest die by its end
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-number",)
        indexes = (models.Index(fields=("forum", "created"), name="check_entry_by_time"),)
        constraints = (
            models.UniqueConstraint(fields=("forum", "number"), name="check_entry_number_once"),
        )

    def __str__(self) -> str:
        return f"{self.number}: {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("checks:entry", args=[self.forum.public_id, self.number])


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def standing(self) -> "AttemptQuerySet":
        return self.filter(taken_back_at=None)

    def public(self) -> "AttemptQuerySet":
        return self.filter(Q(character__hidden=False) | Q(character=None, was_hidden=False))


class Attempt(models.Model):
    """One character's part of an entry."""

    entry = models.ForeignKey(CheckEntry, models.CASCADE, related_name="attempts")
    character = models.ForeignKey(
        "characters.Character", models.SET_NULL, null=True, related_name="attempts"
    )
    name = models.CharField(max_length=MAX_NAME)
    was_hidden = models.BooleanField(default=False)
    record = models.JSONField()  # a `Result`
    pasted_posts = models.JSONField(default=list)  # their digests, so that none counts twice
    grant = models.PositiveIntegerField(null=True)  # its number
    taken_back_at = models.DateTimeField(null=True)
    taken_back_by = models.CharField(max_length=150, blank=True)
    reason = models.CharField(max_length=MAX_REMARK, blank=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def result(self) -> Result:
        return load(Result, self.record)

    @property
    def is_hidden(self) -> bool:
        """As the character is now, or was then if they have been deleted."""
        return self.character.hidden if self.character else self.was_hidden
