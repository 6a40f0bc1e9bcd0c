"""Making a new forum from an archive: all of it, or nothing."""

import base64
from dataclasses import dataclass
from itertools import groupby
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from characters.models import Application, Beast, Change, Character, Entry, Persona, SheetHolder
from combat.models import Correction, Declaration, Draft, Encounter, Participant, Roll, Round
from combat.upgrading import fight_upgrade
from forumfight.archive import rows
from forumfight.archive.checking import check_archive
from forumfight.archive.lines import Line, read_lines
from forums.errors import Refusal
from forums.models import Forum, PublicModel, User
from forums.records import Record
from forums.services.team import forum_create
from forums.tokens import new_public_id, new_token, token_digest

BATCH_BYTES = 256 * 1024


class AlreadyHere(Refusal):
    """The archive is of a forum that this user runs on this server."""


@dataclass(frozen=True)
class Imported:
    forum: Forum
    new_addresses: int  # pages whose old address was taken


def forum_import(*, file: IO[bytes], owner: User, as_copy: bool = False) -> Imported:
    version = check_archive(file)
    builder = Builder(owner, as_copy=as_copy)
    try:
        with transaction.atomic():
            # A second tap waits here, and then finds the forum that the first one made.
            User.objects.select_for_update(no_key=True).get(pk=owner.pk)
            for line in read_lines(file):
                builder.add(line)
            builder.flush()
            for key, revealed in builder.revealed.items() if version == 1 else ():
                fight_upgrade(
                    Encounter.objects.get(pk=key), Participant.everyone, revealed=revealed
                )
    except Exception:
        for name in builder.portraits:
            default_storage.delete(name)
        raise
    return Imported(builder.forum, builder.new_addresses)


class Builder:
    """Stores checked rows, each under the latest forum, character, fight or draft."""

    forum: Forum
    character: Character
    encounter: Encounter
    draft: Draft

    def __init__(self, owner: User, *, as_copy: bool) -> None:
        self.owner, self.as_copy = owner, as_copy
        # From the archive's own ids to the rows that were made for them.
        self.entries: dict[str, int] = {}
        self.characters: dict[str | None, int | None] = {None: None}
        self.corrections: list[int | None] = []
        self.revealed: dict[int, bool] = {}
        self.portraits: list[str] = []
        self.new_addresses = 0
        self.batch: list[Any] = []
        self.batch_bytes = 0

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
            case rows.ForumRow():
                self._forum(Forum(**values))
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
            case rows.FightRow():
                del values["revealed"]
                self.encounter, self.corrections = Encounter(forum=self.forum, **values), [None]
                self.revealed[self._save(self.encounter)] = row.revealed
            case rows.ParticipantRow():
                values["character_id"] = self.characters[values.pop("character")]
                self._save(Participant(encounter=self.encounter, **values))
            case rows.CorrectionRow():
                self.corrections.append(self._save(Correction(encounter=self.encounter, **values)))
            case rows.RollRow():
                self.batch.append(Roll(encounter_id=self.encounter.pk, **values))
            case rows.RoundRow():
                values["superseded_by_id"] = self.corrections[values.pop("superseded_by") or 0]
                self.batch.append(Round(encounter_id=self.encounter.pk, **values))
            case rows.DraftRow():
                self.draft = Draft.objects.create(encounter=self.encounter, **values)
            case rows.DeclarationRow():
                Declaration.objects.create(draft=self.draft, **values)

    def _forum(self, forum: Forum) -> None:
        own = Forum.objects.run_by(self.owner).filter(public_id=forum.public_id).first()
        if own and not self.as_copy:
            raise AlreadyHere(
                _("You already run “%(forum)s” on this server, so nothing was imported.")
                % {"forum": own}
            )
        self._free_address(forum)
        forum_create(forum=forum, owner=self.owner)
        self.forum = forum

    def _sheet(self, holder: SheetHolder, row: rows.HolderRow) -> int:
        holder.forum = self.forum
        for name in vars(row).keys() - {"entries", "portrait", "character"}:
            setattr(holder, name, getattr(row, name))
        if isinstance(holder, Persona) and isinstance(row, rows.PersonaRow) and row.portrait:
            # The storage picks another name if this one is taken, so no file is ever shared.
            picture = ContentFile(base64.b64decode(row.portrait.webp))
            holder.portrait.save(f"{row.portrait.stamp}.webp", picture, save=False)
            self.portraits.append(str(holder.portrait.name))
        key = self._save(holder)
        holder.entries.add(*(self.entries[public_id] for public_id in row.entries))
        return key

    def _save(self, stored: Model) -> int:
        if isinstance(stored, PublicModel):
            self._free_address(stored)
        stored.save()
        return int(stored.pk)

    def _free_address(self, stored: PublicModel) -> None:
        if type(stored)._base_manager.filter(public_id=stored.public_id).exists():
            stored.public_id = new_public_id()
            self.new_addresses += 1
