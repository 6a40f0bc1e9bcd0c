"""What players may see of a forum's catalogue."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from characters.models import Beast, Character, Entry
from forums.models import Forum


def secret_entries(forum: Forum) -> QuerySet[Entry]:
    """Those that somebody hidden has, and nobody else."""
    return forum.entry_set.filter(_held(hidden=True), common=False).exclude(_held(hidden=False))


def _held(*, hidden: bool) -> Q:
    characters, beasts = (
        Exists(model.objects.filter(entries=OuterRef("pk"), hidden=hidden))
        for model in (Character, Beast)
    )
    return Q(characters) | Q(beasts)


def public_entries(forum: Forum) -> QuerySet[Entry]:
    return forum.entry_set.exclude(pk__in=secret_entries(forum).values("pk"))


def public_beasts(forum: Forum) -> QuerySet[Beast]:
    return forum.beast_set.filter(hidden=False)


def can_be_browsed(forum: Forum) -> bool:
    return forum.catalogue_open and (
        public_beasts(forum).exists() or public_entries(forum).exists()
    )
