"""Making a new forum from an archive: all of it, or nothing."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, starmap
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import Model
from django.db.models.fields.files import FieldFile
from django.utils.translation import gettext as _

from characters.models import (
    Application,
    Beast,
    Change,
    Character,
    Entry,
    Grant,
    GrantLine,
    Persona,
    SheetHolder,
)
from combat.models import (
    Attempt,
    Check,
    CheckEntry,
    Correction,
    Declaration,
    Draft,
    Encounter,
    Participant,
    Roll,
    Round,
    Seat,
    ThreadPost,
    Tournament,
)
from combat.models.listing import list_participant, list_participants, title_key
from combat.models.upgrading import fight_upgrade_steps
from combat.tournaments.advancing import uncounted_note
from forumfight.archive import rows
from forumfight.archive.checking import check_archive
from forumfight.archive.lines import Line, read_lines
from forums.database.turns import give_way, in_turns
from forums.errors import Refusal
from forums.models import Forum, PublicModel, SystemDraft, SystemVersion, User
from forums.quotas.room import require_room
from forums.quotas.storage import forum_measure
from forums.records import Record
from forums.services.staging import staged, staged_forum_keep
from forums.services.team import forum_create
from forums.tokens import new_public_id, new_token, token_digest

BATCH_BYTES = 128 * 1024


class AlreadyHere(Refusal):
    """The archive is of a forum that this user runs on this server."""


@dataclass(frozen=True)
class Imported:
    forum: Forum
    new_addresses: int  # pages whose old address was taken


def forum_import(*, file: IO[bytes], owner: User, as_copy: bool = False) -> Imported:
    """Call it outside a transaction, so that others can write while it is stored."""
    require_room(owner, forums=1)
    checked = check_archive(file)
    require_room(owner, characters=checked.characters, size=checked.size)
    lines = read_lines(file)
    values = dict(vars(next(lines).row))
    address, listed, banner = map(values.pop, ("public_id", "listed", "banner"))
    if not as_copy:
        _require_not_here(address, owner)
    forum = Forum(**values)
    builder = Builder(forum)
    with staged(forum):
        try:
            in_turns(builder.build(lines, checked.format))
            uncounted_note(forum=forum)
            give_way()
            with transaction.atomic():
                # Of two imports of one file, the second to finish finds the first one's forum.
                User.objects.select_for_update(no_key=True).get(pk=owner.pk)
                if not as_copy:
                    _require_not_here(address, owner)
                builder.give_address(Forum, forum.pk, address)
                forum.refresh_from_db(fields=["public_id"])
                forum.listed, forum.has_tournaments = listed, forum.tournaments.exists()
                if banner:
                    builder.put_picture(forum.banner, banner)
                forum_create(forum=forum, owner=owner)
                staged_forum_keep(forum=forum)
        except Exception:
            for name in builder.pictures:
                default_storage.delete(name)
            raise
    in_turns(starmap(builder.give_address, builder.addresses))
    forum_measure(forum=forum)
    return Imported(forum, builder.new_addresses)


def _require_not_here(address: str, owner: User) -> None:
    if own := Forum.objects.run_by(owner).filter(public_id=address).first():
        raise AlreadyHere(
            _("You already run “%(forum)s” on this server, so nothing was imported.")
            % {"forum": own}
        )


class Builder:
    """Stores checked rows, each under the latest forum, character, fight or draft."""

    character: Character
    grant: int
    check_entry: int
    tournament: int
    encounter: Encounter
    draft: Draft

    def __init__(self, forum: Forum) -> None:
        self.forum = forum
        # Rows get their own addresses last. A half-stored fight would not know whom it hides.
        self.addresses: list[tuple[type[PublicModel], int, str]] = []
        # From the archive's own ids to the rows that were made for them.
        self.entries: dict[str, int] = {}
        self.characters: dict[str | None, int | None] = {None: None}
        self.tournaments: dict[str | None, int | None] = {None: None}
        self.corrections: list[int | None] = []
        self.revealed: dict[int, bool] = {}
        self.pictures: list[str] = []
        self.new_addresses = 0
        self.batch: list[Any] = []
        self.batch_bytes = 0

    def build(self, lines: Iterator[Line], version: int) -> Iterator[None]:
        yield from map(self.add, lines)
        self.flush()
        for key, revealed in self.revealed.items() if version == 1 else ():
            fight = Encounter.objects.get(pk=key)
            yield from fight_upgrade_steps(fight, Participant.everyone, revealed=revealed)
            list_participants(fight, Participant.everyone)
            yield

    def give_address(self, model: type[PublicModel], key: int, address: str) -> None:
        if model._base_manager.filter(public_id=address).exists():
            self.new_addresses += 1
        else:
            model._base_manager.filter(pk=key).update(public_id=address)

    def put_picture(self, field: FieldFile, picture: rows.Picture) -> None:
        # The storage picks another name if this one is taken, so no file is ever shared.
        field.save(f"{picture.stamp}.webp", ContentFile(base64.b64decode(picture.webp)), save=False)
        self.pictures.append(str(field.name))

    def add(self, line: Line) -> None:
        try:
            self._store(line.row)
        except IntegrityError as error:
            cause = _("this repeats a name or a number that an earlier line has")
            raise Refusal(f"{line.place}: {cause}") from error
        self.batch_bytes += line.size
        if self.batch_bytes > BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        for model, run in groupby(self.batch, lambda unsaved: unsaved._meta.model):
            model.objects.bulk_create(run)
        self.batch, self.batch_bytes = [], 0

    def _store(self, row: Record) -> None:
        values = dict(vars(row))
        match row:
            case rows.SystemVersionRow():
                self.batch.append(SystemVersion(forum=self.forum, **values))
            case rows.SystemDraftRow():
                self.batch.append(SystemDraft(forum=self.forum, **values))
            case rows.EntryRow():
                self.entries[row.public_id] = self._save(Entry(forum=self.forum, **values))
            case rows.BeastRow():
                self._sheet(Beast(), row)
            case rows.CharacterRow():
                self.character = Character()
                self.characters[row.public_id] = self._sheet(self.character, row)
            case rows.ChangeRow():
                self.batch.append(Change(character_id=self.character.pk, **values))
            case rows.ApplicationRow():
                # Nobody holds this token. The GM can give the applicant a new link.
                application = Application(token_digest=token_digest(new_token()))
                application.character_id = self.characters[row.character]
                self._sheet(application, row)
            case rows.GrantRow():
                self.grant = self._save(Grant(forum=self.forum, **values))
            case rows.GrantLineRow():
                values["character_id"] = self.characters[values.pop("character")]
                self.batch.append(GrantLine(grant_id=self.grant, **values))
            case rows.CheckRow():
                self._save(Check(forum=self.forum, **values))
            case rows.CheckEntryRow():
                self.check_entry = self._save(CheckEntry(forum=self.forum, **values))
            case rows.AttemptRow():
                values["character_id"] = self.characters[values.pop("character")]
                self.batch.append(Attempt(entry_id=self.check_entry, **values))
            case rows.TournamentRow():
                self.tournament = self._save(Tournament(forum=self.forum, **values))
                self.tournaments[row.public_id] = self.tournament
            case rows.SeatRow():
                values["character_id"] = self.characters[values.pop("character")]
                self.batch.append(Seat(tournament_id=self.tournament, **values))
            case rows.FightRow():
                values["tournament_id"] = self.tournaments[values.pop("tournament")]
                del values["revealed"]
                values["title_key"] = title_key(row.title)
                self.encounter, self.corrections = Encounter(forum=self.forum, **values), [None]
                self.revealed[self._save(self.encounter)] = row.revealed
            case rows.ParticipantRow():
                values["character_id"] = self.characters[values.pop("character")]
                participant = Participant(encounter=self.encounter, **values)
                list_participant(participant, self.encounter)
                self._save(participant)
            case rows.CorrectionRow():
                self.corrections.append(self._save(Correction(encounter=self.encounter, **values)))
            case rows.RollRow():
                self.batch.append(Roll(encounter_id=self.encounter.pk, **values))
            case rows.RoundRow():
                values["superseded_by_id"] = self.corrections[values.pop("superseded_by") or 0]
                self.batch.append(Round(encounter_id=self.encounter.pk, **values))
            case rows.ThreadPostRow():
                self._save(ThreadPost(encounter=self.encounter, **values))
            case rows.DraftRow():
                self.draft = Draft.objects.create(encounter=self.encounter, **values)
            case rows.DeclarationRow():
                Declaration.objects.create(draft=self.draft, **values)

    def _sheet(self, holder: SheetHolder, row: rows.HolderRow) -> int:
        holder.forum = self.forum
        for name in vars(row).keys() - {"entries", "portrait", "character"}:
            setattr(holder, name, getattr(row, name))
        if isinstance(holder, Persona) and isinstance(row, rows.PersonaRow) and row.portrait:
            self.put_picture(holder.portrait, row.portrait)
        key = self._save(holder)
        holder.entries.add(*(self.entries[public_id] for public_id in row.entries))
        return key

    def _save(self, stored: Model) -> int:
        if isinstance(stored, PublicModel):
            address, stored.public_id = stored.public_id, new_public_id()
            stored.save()
            self.addresses.append((type(stored), stored.pk, address))
        else:
            stored.save()
        return int(stored.pk)
