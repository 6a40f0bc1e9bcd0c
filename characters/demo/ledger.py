"""A demo forum's extra fields, rewards and rules text."""

from collections.abc import Sequence

from characters.ledger.fields import Option, new_key
from characters.ledger.grants import Amount, grant_make
from characters.ledger.rewards import Reward, rewards_set
from characters.ledger.services import field_add
from characters.models import Character, Grant
from characters.sheets.services import character_change
from forums.models import Forum, User

RULES = (
    "На пост даётся [b]трое суток[/b].\n"
    "Победа приносит три очка славы, ничья — два, поражение — одно."
)


def keep_a_ledger(forum: Forum, characters: Sequence[Character], user: User) -> None:
    lands = tuple(Option(key=new_key(), name=name) for name in ("Север", "Приречье"))
    home = field_add(forum=forum, name="Родина", kind="choice", options=lands, applicant_fills=True)
    fame = field_add(forum=forum, name="Слава", kind="counter")
    herbs = field_add(forum=forum, name="Целебные травы", kind="counter")
    secret = field_add(forum=forum, name="Тайна", kind="text", public=False, applicant_fills=True)
    rewards_set(forum=forum, rewards={fame.key: Reward(won=3, drawn=2, lost=1)})
    forum.rules_text = RULES
    forum.save(update_fields=["rules_text"])
    for place, character in enumerate(characters):
        own = {} if place else {secret.key: "Боится грозы"}
        extras = character.extras | own | {home.key: lands[place % len(lands)].key}
        character_change(character=character, user=user, details={"extras": extras})
    gifts = {fame.key: 2, herbs.key: 1}
    grant_make(
        forum=forum,
        amounts=[Amount(each, *gift) for each in characters[:3] for gift in gifts.items()],
        cause=Grant.Cause.GM,
        author=user.get_username(),
        reason="Спасение путников на перевале",
    )
    for character in characters:
        character.refresh_from_db()
