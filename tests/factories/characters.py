import factory
from factory.django import DjangoModelFactory

from characters.ledger.fields import ExtraField, Option
from characters.models import Application, Beast, Character, Entry
from forums.records import dump
from forums.tokens import token_digest
from tests.factories.forums import ForumFactory


class EntryFactory(DjangoModelFactory):
    class Meta:
        model = Entry

    forum = factory.SubFactory(ForumFactory)
    name = factory.Sequence(lambda number: f"Entry {number}")
    kind = "move"


class SheetHolderFactory(DjangoModelFactory):
    """An empty build is a legal sheet in every system."""

    class Meta:
        abstract = True
        skip_postgeneration_save = True

    forum = factory.SubFactory(ForumFactory)

    @factory.post_generation
    def entries(self, create, entries):
        if entries:
            self.entries.set(entries)


class CharacterFactory(SheetHolderFactory):
    class Meta:
        model = Character

    name = factory.Sequence(lambda number: f"Fighter {number}")


class BeastFactory(SheetHolderFactory):
    class Meta:
        model = Beast

    name = factory.Sequence(lambda number: f"Beast {number}")


class ApplicationFactory(SheetHolderFactory):
    class Meta:
        model = Application

    class Params:
        token = factory.Sequence(lambda number: f"application{number}")

    name = factory.Sequence(lambda number: f"Applicant {number}")
    player_name = "A player"
    token_digest = factory.LazyAttribute(lambda application: token_digest(application.token))


def extra_field(forum, name, kind="counter", *, options=(), **details):
    """Add a field to the forum's sheets. An option's key is `x` and its place."""
    field = ExtraField(
        key=f"xf{len(forum.extra_fields)}",
        name=name,
        kind=kind,
        options=tuple(Option(key=f"x{place}", name=each) for place, each in enumerate(options)),
        **details,
    )
    forum.extra_fields = [*forum.extra_fields, dump(field, brief=True)]
    forum.save(update_fields=["extra_fields"])
    return field
