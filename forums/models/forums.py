from datetime import date
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from forums import systems
from forums.addresses import address
from forums.limits import MAX_NAME, MAX_REMARK
from forums.markup.style import PostStyle
from forums.models.accounts import User
from forums.records import Json, dump, load
from forums.tokens import PUBLIC_ID_LENGTH, new_public_id

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser


class PublicModel(models.Model):
    """A row that appears in addresses, under a code that cannot be guessed or counted."""

    public_id = models.CharField(
        max_length=PUBLIC_ID_LENGTH, unique=True, default=new_public_id, editable=False
    )

    class Meta:
        abstract = True


class ForumQuerySet(models.QuerySet["Forum"]):
    def run_by(self, user: "User | AnonymousUser") -> "ForumQuerySet":
        return self.filter(memberships__user=user) if user.is_authenticated else self.none()

    def owned_by(self, user: User) -> "ForumQuerySet":
        return self.filter(memberships__user=user, memberships__is_owner=True)

    def on_front_page(self) -> "ForumQuerySet":
        return self.filter(listed=True, approved=True, suspension="")

    def sharing_systems(self) -> "ForumQuerySet":
        return self.on_front_page().filter(system=systems.CUSTOM, system_shared=True)


class Forum(PublicModel):
    class Suspension(models.TextChoices):
        NONE = ""
        FORUM = "forum"
        OWNER = "owner"  # It ends when the owner's own does.

    class BannerPart(models.TextChoices):
        TOP = "top", pgettext_lazy("of a picture", "top")
        MIDDLE = "middle", pgettext_lazy("of a picture", "middle")
        BOTTOM = "bottom", pgettext_lazy("of a picture", "bottom")

    name = models.CharField(pgettext_lazy("forum", "Name"), max_length=MAX_NAME)
    description = models.CharField(_("Description"), max_length=MAX_REMARK, blank=True)
    system = models.CharField(_("Combat system"), max_length=40)
    # If the system is `CUSTOM`: a copy of its latest `SystemVersion`, which saves pages a query.
    definition = models.JSONField(null=True, blank=True, editable=False)
    system_version = models.PositiveIntegerField(default=0, editable=False)
    language = models.CharField(
        _("Language of posts"), max_length=8, choices=settings.LANGUAGES, default="ru"
    )
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC")
    # Only the house rules that differ from the system's defaults.
    house_rules = models.JSONField(default=dict, blank=True)
    post_style = models.JSONField(default=dict, blank=True)
    # Read by `combat.narration`: what the GMs have written for the outcomes of a round.
    wordings = models.JSONField(default=dict, blank=True, editable=False)
    # Both are read by `characters.ledger`: what the forum adds to sheets, and what a fight earns.
    extra_fields = models.JSONField(default=list, blank=True, editable=False)
    rewards = models.JSONField(default=dict, blank=True, editable=False)
    rules_text = models.TextField(blank=True, editable=False)
    # It has made or rolled a check. The tabs learn so without a query.
    keeps_checks = models.BooleanField(default=False, editable=False)
    has_tournaments = models.BooleanField(default=False, editable=False)  # Every page's tabs ask.
    url = models.URLField(_("Address of the forum"), blank=True)
    listed = models.BooleanField(_("Show on the front page"), default=True)
    system_shared = models.BooleanField(_("Let others copy our rules"), default=False)
    applications_open = models.BooleanField(_("Accept character applications"), default=True)
    catalogue_open = models.BooleanField(_("Let players browse the catalogue"), default=True)
    hide_declarations = models.BooleanField(_("Hide declarations until all are in"), default=True)
    accent = models.CharField(max_length=7, blank=True)  # as #rrggbb; blank for our own
    banner = models.FileField(upload_to="banners", blank=True)
    # What shows of a picture that is taller than the strip.
    banner_part = models.CharField(max_length=6, choices=BannerPart, default=BannerPart.MIDDLE)
    # Former GMs, who may have kept players' links. Emptied once somebody has decided on those.
    departed = models.JSONField(default=list, blank=True, editable=False)
    departed_at = models.DateTimeField(null=True, editable=False)
    # The front page needs both the GMs' wish, which is `listed`, and the host's leave.
    approved = models.BooleanField(default=True, editable=False)
    suspension = models.CharField(max_length=8, choices=Suspension, blank=True, editable=False)
    # Its owner is a guest, and nobody else can open any of its pages.
    private = models.BooleanField(default=False, editable=False)
    stored_bytes = models.PositiveBigIntegerField(default=0, editable=False)
    measured_at = models.DateTimeField(null=True, editable=False)
    # Its owner had no room when it was measured. Only then does a write ask again.
    was_full = models.BooleanField(default=False, editable=False)

    objects = ForumQuerySet.as_manager()

    _defined: tuple[object, systems.GameSystem] | None = None

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("characters:roster", args=[self.public_id])

    @property
    def game_system(self) -> systems.GameSystem:
        if self.system != systems.CUSTOM:
            return systems.registered(self.system)
        # Finding a defined system means serialising its definition, and a page asks many times.
        if self._defined is None or self._defined[0] is not self.definition:
            self._defined = self.definition, systems.defined(self.definition)
        return self._defined[1]

    @property
    def has_defined_system(self) -> bool:
        return self.system == systems.CUSTOM

    @property
    def has_checks(self) -> bool:
        actions = self.definition.get("actions", ()) if self.definition else ()
        return self.keeps_checks or any(action.get("kind") == "check" for action in actions)

    @property
    def is_on_front_page(self) -> bool:
        return self.listed and self.approved and not self.suspension

    @property
    def shares_system(self) -> bool:
        return self.has_defined_system and self.is_on_front_page and self.system_shared

    @property
    def has_counters(self) -> bool:
        return any(f["kind"] == "counter" and not f.get("removed") for f in self.extra_fields)

    @property
    def rulebook(self) -> systems.Rulebook:
        return self.game_system.rulebook

    @property
    def rules(self) -> Any:
        """The system's house-rule dataclass, as this forum has set it."""
        return self.rules_with(self.house_rules)

    def rules_with(self, chosen: Json) -> Any:
        defaults = self.rulebook.defaults
        return load(type(defaults), dump(defaults) | chosen) if chosen else defaults

    @property
    def style(self) -> PostStyle:
        return load(PostStyle, self.post_style | {"local_links": bool(settings.PUBLIC_URL)})

    @property
    def accent_url(self) -> str:
        return address("look:accent", self.accent[1:]) if self.accent else ""

    @property
    def banner_stamp(self) -> str:
        """Part of the banner's address, so that a browser can keep each picture for good."""
        return (self.banner.name or "").rpartition("/")[2].partition(".")[0]

    @property
    def banner_url(self) -> str:
        return address("look:banner", self.public_id, self.banner_stamp) if self.banner else ""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


@receiver(post_delete, sender=Forum)
def _discard_banner(instance: Forum, **_details: Any) -> None:
    if name := instance.banner.name:
        transaction.on_commit(lambda: instance.banner.storage.delete(name))


class Membership(PublicModel):
    forum = models.ForeignKey(Forum, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    is_owner = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["forum", "user"], name="one_membership_each"),
            models.UniqueConstraint(
                fields=["forum"], condition=models.Q(is_owner=True), name="one_owner_a_forum"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} at {self.forum}"


class Invitation(PublicModel):
    """A one-time link: to help run a forum or, with no forum, just to make an account."""

    forum = models.ForeignKey(Forum, models.CASCADE, null=True, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.public_id
