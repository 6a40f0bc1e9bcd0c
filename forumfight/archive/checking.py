"""Going through a whole archive before any of it is stored. It holds up no other writer."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import IO

from django.utils.translation import gettext as _

from characters.models import Entry
from forumfight.archive import rows
from forumfight.archive.check_log import CheckLogCheck, check_named_check
from forumfight.archive.fight_checks import FightCheck
from forumfight.archive.ledger_checks import check_extras, checked_extra_fields
from forumfight.archive.lines import Line, check_whole, read_lines
from forumfight.archive.sheet_checks import (
    check_picture,
    check_sheet,
    check_system_draft,
    check_version,
    checked_entry,
    checked_forum,
    versions_out_of_order,
)
from forumfight.archive.tournament_checks import TournamentCheck
from forums.errors import Refusal, refusals_at
from forums.models import Forum
from forums.records import Record

# These are held in memory, for later lines to name.
MAX_ENTRIES = 10_000
MAX_CHARACTERS = 100_000
MAX_TOURNAMENTS = 100_000
MAX_PARTICIPANTS = 10_000
MAX_CORRECTIONS = 100_000


@dataclass(frozen=True)
class Checked:
    format: int
    characters: int
    size: int  # of its lines, unpacked


def check_archive(file: IO[bytes]) -> Checked:
    version = check_whole(file)
    lines = read_lines(file)
    check, size = ForumCheck(lines), 0
    for line in lines:
        if not isinstance(line.row, rows.SeatRow):
            check.close_tournament()
            check.tournament_place = line.place
        size += line.size
        if isinstance(line.row, rows.FightRow):
            check.close_fight()
            check.fight_place = line.place
        with refusals_at(line.place):
            check.take(line.row)
    check.close_tournament()
    check.close_fight()
    check.check_log.close()
    if check.versions != check.sheets.forum.system_version:
        raise versions_out_of_order()
    return Checked(version, len(check.characters), size)


def obstacle_to_import(file: IO[bytes], forum: Forum) -> str:
    """Which limit this forum's own archive has outgrown. Nothing is played again to find out."""
    try:
        check_whole(file)
    except Refusal as refusal:
        return str(refusal)
    if forum.entry_set.count() > MAX_ENTRIES or forum.character_set.count() > MAX_CHARACTERS:
        cause = _(
            "An archive holds at most %(sheets)s characters and %(entries)s catalogue entries."
        )
        return cause % {"entries": MAX_ENTRIES, "sheets": MAX_CHARACTERS}
    return ""


class ForumCheck:
    def __init__(self, lines: Iterator[Line]) -> None:
        first = next(lines, None)
        if first is None or not isinstance(first.row, rows.ForumRow):
            raise Refusal(_("The archive does not begin with a forum."))
        with refusals_at(first.place):
            self.sheets = checked_forum(first.row)
            self.extra_fields = checked_extra_fields(self.sheets.forum)
        self.previous: Record = first.row
        self.versions = 0
        self.entries: dict[str, Entry] = {}
        self.characters: set[str] = set()
        self.tournaments: set[str] = set()
        self.tournament: TournamentCheck | None = None
        self.tournament_place = ""
        self.fight: FightCheck | None = None
        self.fight_place = ""
        self.check_log = CheckLogCheck()

    def take(self, row: Record) -> None:
        match row, self.previous:
            case rows.SystemVersionRow(), rows.ForumRow() | rows.SystemVersionRow():
                self.versions += 1
                check_version(row, self.sheets.forum, number=self.versions)
            case rows.SystemDraftRow(), rows.SystemVersionRow():
                check_system_draft(row, self.sheets.forum)
            case rows.EntryRow(), _:
                _require_room(row.public_id, self.entries, MAX_ENTRIES)
                entry = checked_entry(row, self.sheets, key=len(self.entries) + 1)
                self.entries[row.public_id] = entry
            case rows.HolderRow(), _:
                self._sheet(row)
            case rows.ChangeRow(), rows.CharacterRow() | rows.ChangeRow():
                pass
            case rows.GrantRow(), _:
                pass
            case rows.GrantLineRow() as line, rows.GrantRow() | rows.GrantLineRow():
                _require_known("character", line.character, self.characters)
            case rows.CheckRow(), _:
                check_named_check(row, self.sheets.forum)
            case rows.CheckEntryRow(), _:
                self.check_log.entry(row)
            case rows.AttemptRow() as attempt, rows.CheckEntryRow() | rows.AttemptRow():
                _require_known("character", attempt.character, self.characters)
                self.check_log.attempt(attempt)
            case rows.TournamentRow(), _:
                _require_room(row.public_id, self.tournaments, MAX_TOURNAMENTS)
                self.tournaments.add(row.public_id)
                self.tournament = TournamentCheck(row, self.sheets)
            case rows.SeatRow(), _ if self.tournament:
                _require_known("character", row.character, self.characters)
                self.tournament.seat(row)
            case rows.FightRow(), _:
                _require_known("tournament", row.tournament, self.tournaments)
                self.fight = FightCheck(row, self.sheets)
            case rows.DeclarationRow(), rows.DraftRow() | rows.DeclarationRow():
                pass
            case _:
                self._part_of_fight(row)
        self.previous = row

    def close_tournament(self) -> None:
        if self.tournament:
            with refusals_at(self.tournament_place):
                self.tournament.close()
        self.tournament = None

    def close_fight(self) -> None:
        if self.fight:
            with refusals_at(self.fight_place):
                self.fight.close()

    def _sheet(self, row: rows.HolderRow) -> None:
        for public_id in row.entries:
            _require_known("entries", public_id, self.entries)
        check_sheet(row, [self.entries[each] for each in dict.fromkeys(row.entries)], self.sheets)
        if isinstance(row, rows.PersonaRow) and row.portrait:
            check_picture("portrait", row.portrait)
        if isinstance(row, rows.PersonaRow):
            check_extras(row.extras, self.extra_fields)
        if isinstance(row, rows.ApplicationRow):
            _require_known("character", row.character, self.characters)
        if isinstance(row, rows.CharacterRow):
            _require_room(row.public_id, self.characters, MAX_CHARACTERS)
            self.characters.add(row.public_id)

    def _part_of_fight(self, row: Record) -> None:
        match row:
            case rows.ParticipantRow() if self.fight:
                _require_known("character", row.character, self.characters)
                _require_room(row.fighter, self.fight.fighters, MAX_PARTICIPANTS)
                self.fight.participant(row)
            case rows.CorrectionRow() if self.fight:
                _require_below(self.fight.corrections, MAX_CORRECTIONS)
                self.fight.corrections += 1
            case rows.RollRow() if self.fight:
                self.fight.roll(row)
            case rows.RoundRow() if self.fight:
                self.fight.round(row)
            case rows.ThreadPostRow() if self.fight:
                pass
            case rows.DraftRow() if self.fight:
                self.fight.draft(row)
            case _:
                raise Refusal(_("this line is out of place"))


def _require_known(place: str, public_id: str | None, known: Collection[str]) -> None:
    if public_id is not None and public_id not in known:
        raise Refusal(f"{place}: " + _("“%(id)s” is not in this archive") % {"id": public_id})


def _require_room(key: str, known: Collection[str], limit: int) -> None:
    if key in known:
        raise Refusal(_("The key “%(key)s” is given twice.") % {"key": key})
    _require_below(len(known), limit)


def _require_below(count: int, limit: int) -> None:
    if count >= limit:
        raise Refusal(
            _("there are more entries than the limit of %(max_length)s") % {"max_length": limit}
        )
