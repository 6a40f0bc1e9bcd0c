"""What the server holds before anybody comes."""

from dataclasses import dataclass
from itertools import cycle, islice

from django.db import connection, transaction
from django.urls import reverse

from bench import world
from bench.server import PlayerState
from characters.models import Change, Character
from combat.models import Encounter, Participant, Roll, Round
from combat.services.locking import locked
from combat.services.rounds import fight_end
from forums.models import Forum, User
from forums.quotas.storage import forum_measure
from forums.services.team import forum_create
from forums.systems import system_keys

CHARACTERS, OLD_FIGHTS, ROUNDS_EACH = 50, 20, 10  # in each forum
FIGHTS_TO_PLAY = 6  # enough for the whole run, should each end in one round


@dataclass(frozen=True)
class Site:
    seats: list[PlayerState]
    pages: list[str]  # a few of every forum's, for readers to stray to


def populate(*, forums: int, gms: int) -> Site:
    """The GMs play in all the built-in systems. The other forums are copies of one."""
    with transaction.atomic():
        model = world.Stage("duel")
        with locked(model.endless(rounds=ROUNDS_EACH - 1)) as fight:
            fight_end(encounter=fight, winner=None, reason="")
        for number in range(forums - gms - 1):
            _idle_forum(model, fight, number)
        for table in (Round, Roll):
            world.copy_rows(table, fight)
        pad(model.forum, model.characters[0], CHARACTERS)
        seats = [_seat(system) for system in islice(cycle(system_keys()), gms)]
    pages = []
    for forum in Forum.objects.all():
        character = forum.character_set.public()[0]
        fights = reverse("combat:list", args=[forum.public_id])
        pages += [forum.get_absolute_url(), fights, character.get_absolute_url()]
    return Site(seats, pages)


def settle() -> None:
    """As on a server that has run for a while."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    for forum in Forum.objects.all():
        forum_measure(forum=forum)


def pad(forum: Forum, like: Character, total: int) -> list[Character]:
    wanted = total - forum.character_set.count()
    copies = [world.copy_of_character(like, number) for number in range(wanted)]
    for each in copies:
        each.forum, each.portrait = forum, ""
    made = Character.objects.bulk_create(copies)
    wording = like.history.all()[0].wording
    Change.objects.bulk_create(Change(character=each, wording=wording) for each in made)
    return made


def _idle_forum(model: world.Stage, fight: Encounter, number: int) -> None:
    forum = Forum(name=f"Форум {number}", system=model.forum.system)
    forum_create(forum=forum, owner=User.objects.create_user(f"idle-{number}"))
    players = cycle(pad(forum, model.characters[0], CHARACTERS))
    copies = [world.copy_of_fight(fight) for _fight in range(OLD_FIGHTS)]
    for each in copies:
        each.forum = forum
    cast = fight.participants.values("fighter", "result", "label", "label_key", "side")
    Participant.objects.bulk_create(
        Participant(encounter=each, character=next(players), **listed)
        for each in Encounter.objects.bulk_create(copies)
        for listed in cast
    )


def _seat(system: str) -> PlayerState:
    stage = world.Stage(system)
    pad(stage.forum, stage.characters[0], CHARACTERS)
    fights = [stage.pair(rounds=1) for _fight in range(FIGHTS_TO_PLAY)]
    return PlayerState(stage.cookies, [(each.gm_url, each.get_absolute_url()) for each in fights])
