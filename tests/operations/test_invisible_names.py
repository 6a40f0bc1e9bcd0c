"""Names that differ only in characters that draw nothing: new ones, and those already stored."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from characters.models import Character, Entry
from forums.forms.accounts import SignUpForm
from forums.models import User
from forums.tokens import token_digest
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.forums import PASSWORD, UserFactory


@pytest.mark.parametrize(("nickname", "why"), [("Ё\u200bж", "is taken"), ("\u3164", "required")])
def test_a_nickname_must_look_new(db, nickname, why):
    UserFactory(username="Ёж")
    assert why in SignUpForm({"username": nickname}).errors["username"][0]


@pytest.mark.parametrize(("name", "why"), [("Ё\u200bж", "already has"), ("\u200b", "required")])
def test_a_characters_name_must_look_new(gm_client, forum, name, why):
    CharacterFactory(forum=forum, name="Ёж")
    page = gm_client.post(reverse("characters:new", args=[forum.public_id]), {"name": name})
    assert why in str(page.context["form"].errors)


def test_older_accounts_still_sign_in_and_look_alikes_stay_apart(db, client):
    nicknames = ["уж\u200b", "уж", "волк❤\ufe0f"]
    for nickname in nicknames:
        UserFactory(username=nickname, name_digest=token_digest(nickname))

    import_module("forums.migrations.0005_visible_nicknames").digest_again(apps, None)

    for typed, meant in [*zip(nicknames, nicknames, strict=True), ("ВОЛК❤", nicknames[2])]:
        client.logout()
        client.post("/sign-in/", {"username": typed, "password": PASSWORD})
        user = User.objects.get(pk=client.session["_auth_user_id"])
        assert user.username == meant
        user.save()


def test_older_names_are_found_and_look_alikes_are_both_kept(forum):
    hidden_space = "е\u200bж"
    CharacterFactory(forum=forum, name=hidden_space, player_name="у\u200bж")
    Character.objects.update(name_key=hidden_space, player_key="у\u200bж")
    EntryFactory(forum=forum, name=hidden_space)
    Entry.objects.update(name_key=hidden_space)
    EntryFactory(forum=forum, name="еж")

    import_module("characters.migrations.0003_visible_names").key_again(apps, None)

    assert Character.objects.called("Ёж").matching("уж").count() == 1
    assert {entry.name_key for entry in Entry.objects.all()} == {"еж", hidden_space}
