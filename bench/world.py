"""Databases, forums and fights to measure on, all inside the run's temporary data folder."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from itertools import cycle
from pathlib import Path
from unittest import mock

from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler
from django.test import Client
from django.utils import translation

import characters.demo
from characters.models import Character
from characters.sheets.fighters import character_fighter
from characters.sheets.reading import Sheets
from characters.sheets.services import character_create
from combat.drafting.preview import RoundPreview
from combat.models import Encounter, Participant, Roll, Round
from combat.services.drafts import draft_of
from combat.services.encounters import Entrant, encounter_create
from combat.services.locking import locked
from combat.services.rolls import dice_roll_to_resolve
from combat.services.rounds import fight_end, round_resolve
from forumfight import environment
from forums.limits import MAX_NUMBER
from forums.models import Forum, User
from forums.records import Json
from forums.services.system_versions import forum_create_defined
from forums.services.team import forum_create
from forums.tokens import new_public_id

SAMPLES = Path(__file__).parents[1] / "tests" / "combat" / "cases" / "systems"
DUEL = (
    {"strength": 3, "agility": 1, "reaction": 1},
    {"strength": 2, "agility": 2, "reaction": 1},
)
CHARACTERS = 10_000
OLD_FIGHTS, ROUNDS_EACH = 10_000, 10
RUNNING_FIGHTS = 30


class Stage:
    """A Russian forum and its signed-in GM. Without `builds`, it has the demo's characters."""

    def __init__(self, system: str | Json, builds: Sequence[Json] = ()) -> None:
        """`system` is a built-in one's key, or a system file."""
        user = User.objects.create_user(f"gm-{secrets.token_hex(4)}")
        self.forum = Forum(name="Выдуманный форум", time_zone="Europe/Moscow")
        with translation.override("ru"):
            if isinstance(system, str):
                self.forum.system = system
                forum_create(forum=self.forum, owner=user)
            else:
                forum_create_defined(forum=self.forum, owner=user, definition=system)
            self.characters = [
                self._character(f"Боец {number}", build, user)
                for number, build in enumerate(builds, start=1)
            ] or characters.demo.populate(self.forum, user)
        client = Client()
        client.force_login(user)
        self.cookies = {name: cookie.value for name, cookie in client.cookies.items()}

    def pair(self, first: int = 0, *, rounds: int = 0) -> Encounter:
        """Two of the characters, whose fight is still undecided after so many rounds."""
        return self._fight(self._entrants(self.characters[first : first + 2]), rounds)

    def endless(self, *, rounds: int, pairs: int = 1) -> Encounter:
        """A duel between those who have health enough for thousands of rounds."""
        entrants = self._entrants(self.characters[:2])
        for entrant in entrants:
            entrant.sheet["traits"] = [{"name": "Живучесть", "health": MAX_NUMBER}]
        return self._fight([Entrant(each.sheet, each.side) for each in entrants * pairs], rounds)

    def crowd(self, size: int) -> Encounter:
        """Two sides of copies, one round in."""
        models = cycle(self._entrants(self.characters[:2]))
        chosen = (next(models) for _fighter in range(size))
        return self._fight([Entrant(each.sheet, each.side) for each in chosen], 1)

    def _character(self, name: str, build: Json, user: User) -> Character:
        sheets = Sheets(self.forum)
        data = sheets.sheet_data(sheets.load(build), [])
        return character_create(
            forum=self.forum, details={"name": name}, sheet_data=data, user=user
        )

    def _entrants(self, chosen: Sequence[Character]) -> list[Entrant]:
        return [
            Entrant(character_fighter(character), str(side), character)
            for side, character in enumerate(chosen, start=1)
        ]

    def _fight(self, entrants: Sequence[Entrant], rounds: int) -> Encounter:
        while True:
            with locked(encounter_create(forum=self.forum, entrants=entrants)) as fight:
                while fight.round_count < rounds and not fight.finished:
                    preview = dice_roll_to_resolve(preview=RoundPreview(fight, draft_of(fight)))
                    if preview.doomed:
                        break
                    round_resolve(preview=preview)
            if fight.round_count == rounds and not fight.finished:
                return fight
            fight.delete()


@cache
def collect_static() -> None:
    call_command("collectstatic", interactive=False, verbosity=0)


def new_database(name: str) -> BaseDatabaseWrapper:
    """It lies in a folder of its own, which can be a real server's data folder."""
    folder = settings.DATA_FOLDER / name
    folder.mkdir()
    database = connections.create_connection("default")
    database.settings_dict = database.settings_dict | environment.database(folder)
    with using(database):
        call_command("migrate", interactive=False, verbosity=0)
    return database


@contextmanager
def postgresql_database(url: str) -> Iterator[BaseDatabaseWrapper]:
    """A database of its own on that server, dropped afterwards. The one named is not touched."""
    with mock.patch.dict(os.environ, DATABASE_URL=url):
        config = environment.database(settings.DATA_FOLDER)
    name = f"forumfight_bench_{secrets.token_hex(4)}"
    server = ConnectionHandler({"default": config})["default"]
    database = ConnectionHandler({"default": config | {"NAME": name}})["default"]
    with server.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
    try:
        with using(database):
            call_command("migrate", interactive=False, verbosity=0)
        yield database
    finally:
        database.close()
        with server.cursor() as cursor:
            cursor.execute(f"DROP DATABASE {name}")
        server.close()


@contextmanager
def using(database: BaseDatabaseWrapper) -> Iterator[None]:
    usual, connections["default"] = connections["default"], database
    try:
        yield
    finally:
        connections["default"] = usual


@cache
def big_server() -> tuple[BaseDatabaseWrapper, Stage]:
    """The worst case: everything is in one forum, and no round was ever marked as posted."""
    database = new_database("big")
    with using(database), transaction.atomic():
        stage = Stage("duel")
        User.objects.update(quota={"characters": 2 * CHARACTERS, "megabytes": 10_000})
        extras = Character.objects.bulk_create(
            copy_of_character(stage.characters[0], number) for number in range(CHARACTERS)
        )
        with locked(stage.endless(rounds=ROUNDS_EACH - 1)) as model:
            fight_end(encounter=model, winner=None, reason="")
        fights = Encounter.objects.bulk_create(copy_of_fight(model) for _ in range(OLD_FIGHTS))
        players = cycle(extras)
        cast = model.participants.values("fighter", "result", "label", "label_key", "side")
        Participant.objects.bulk_create(
            Participant(encounter=fight, character=next(players), **listed)
            for fight in fights
            for listed in cast
        )
        for table in (Round, Roll):
            copy_rows(table, model)
        for _fight in range(RUNNING_FIGHTS):
            stage.endless(rounds=2)
    return database, stage


def copy_of_character(character: Character, number: int) -> Character:
    made = copy(character)
    made.pk, made.public_id = None, new_public_id()
    made.name = made.name_key = f"статист {number}"
    return made


def copy_of_fight(fight: Encounter) -> Encounter:
    made = copy(fight)
    made.pk, made.public_id = None, new_public_id()
    return made


def copy_rows(table: type[Round | Roll], model: Encounter) -> None:
    """Give every later fight the rows of this one. Through the ORM it would take a minute."""
    names = [field.column for field in table._meta.concrete_fields]
    columns = [f'"{name}"' for name in names if name not in {"id", "encounter_id"}]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table._meta.db_table} (encounter_id, {', '.join(columns)})"
            f" SELECT fight.id, {', '.join(f'old.{column}' for column in columns)}"
            f" FROM {Encounter._meta.db_table} fight CROSS JOIN {table._meta.db_table} old"
            " WHERE fight.id > %s AND old.encounter_id = %s",
            [model.pk, model.pk],
        )
