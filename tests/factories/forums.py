import factory
from factory.django import DjangoModelFactory, Password

from forums.models import Forum, Membership, User
from forums.services.system_versions import system_version_add
from forums.systems import CUSTOM

PASSWORD = "seven grey wolves"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda number: f"master{number}")
    password = Password(PASSWORD)


class ForumFactory(DjangoModelFactory):
    class Meta:
        model = Forum
        skip_postgeneration_save = True

    name = factory.Sequence(lambda number: f"Forum {number}")
    definition = None  # a system file's JSON
    system = factory.LazyAttribute(lambda forum: CUSTOM if forum.definition else "duel")
    language = "en"

    @factory.post_generation
    def owner(self, create, user):
        if create:
            MembershipFactory(forum=self, user=user or UserFactory(), is_owner=True)
        if create and self.definition:
            system_version_add(forum=self, definition=self.definition, author="")


class MembershipFactory(DjangoModelFactory):
    class Meta:
        model = Membership

    forum = factory.SubFactory(ForumFactory)
    user = factory.SubFactory(UserFactory)
