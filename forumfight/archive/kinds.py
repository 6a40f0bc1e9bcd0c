"""Which model each kind of line keeps."""

from django.db.models import Model

from characters.models import Application, Beast, Change, Character, Entry, Grant, GrantLine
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
from forumfight.archive import rows
from forums.models import Forum, SystemDraft, SystemVersion
from forums.records import Record

# A line's one key, the model that it keeps, and its fields. The keys are part of the format.
KINDS: tuple[tuple[str, type[Model], type[Record]], ...] = (
    ("forum", Forum, rows.ForumRow),
    ("systemversion", SystemVersion, rows.SystemVersionRow),
    ("systemdraft", SystemDraft, rows.SystemDraftRow),
    ("entry", Entry, rows.EntryRow),
    ("beast", Beast, rows.BeastRow),
    ("character", Character, rows.CharacterRow),
    ("change", Change, rows.ChangeRow),
    ("application", Application, rows.ApplicationRow),
    ("grant", Grant, rows.GrantRow),
    ("grantline", GrantLine, rows.GrantLineRow),
    ("check", Check, rows.CheckRow),
    ("checkentry", CheckEntry, rows.CheckEntryRow),
    ("attempt", Attempt, rows.AttemptRow),
    ("tournament", Tournament, rows.TournamentRow),
    ("seat", Seat, rows.SeatRow),
    ("encounter", Encounter, rows.FightRow),
    ("participant", Participant, rows.ParticipantRow),
    ("correction", Correction, rows.CorrectionRow),
    ("roll", Roll, rows.RollRow),
    ("round", Round, rows.RoundRow),
    ("threadpost", ThreadPost, rows.ThreadPostRow),
    ("draft", Draft, rows.DraftRow),
    ("declaration", Declaration, rows.DeclarationRow),
)
ROWS = {key: row for key, _model, row in KINDS}
KEYS = {model: key for key, model, _row in KINDS}
