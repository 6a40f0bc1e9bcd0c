"""What an archive's lines hold. Each field is named after the model's field that it keeps.

A row belongs to the forum, character, fight or draft above it, so it cannot name another forum's.
A new field needs a default, for the sake of older archives, and a new `lines.FORMAT`.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db.models import Model
from pydantic import AfterValidator, Field

from characters.ledger.fields import MAX_COUNT
from characters.models import Application, Beast, Change, Character, Entry, Grant, GrantLine
from combat.checks.records import MAX_WEEKLY
from combat.forms.deadlines import LONGEST_ALLOWANCE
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
from combat.narration.forum_wordings import StoredWordings
from combat.rules.recorded import Origin, ServerRoll
from combat.rules.story import LastUsed, StoredStory
from forums import names
from forums.errors import Refusal
from forums.limits import MAX_FIGHTERS, MAX_NAME, MAX_POST_LENGTH, MAX_ROUNDS, MAX_SYSTEM_VERSIONS
from forums.models import Forum, SystemDraft, SystemVersion
from forums.phrases import gettext as _
from forums.records import Count, Json, Label, Moment, Name, Record, Remark, dump, load, shaped_as
from forums.tokens import PUBLIC_ID_LENGTH


def _web_address(url: str) -> str:
    try:
        if url:
            URLValidator()(url)
    except ValidationError:
        raise Refusal(_("“%(found)s” is not a web address") % {"found": url[:MAX_NAME]}) from None
    return url


def _naming(stored: Json) -> Json:
    return dump(load(names.Name, stored), brief=True)


PublicId = Annotated[str, Field(pattern=f"^[0-9A-Za-z]{{{PUBLIC_ID_LENGTH}}}$")]
Link = Annotated[str, Field(max_length=500), AfterValidator(_web_address)]
Text = Annotated[str, Field(max_length=20_000)]
Values = dict[str, Annotated[str, Field(max_length=200_000)]]
Counter = Annotated[int, Field(ge=0, le=100_000_000)]
ForumNumber = Annotated[int, Field(ge=0, lt=10**12)]
Nick = Annotated[str, Field(max_length=MAX_NAME)]
PostText = Annotated[str, Field(max_length=MAX_POST_LENGTH)]
RoundNumber = Annotated[int, Field(ge=1, le=MAX_ROUNDS + 1)]


@dataclass(frozen=True, kw_only=True)
class Picture(Record):
    stamp: Annotated[str, Field(pattern="^[0-9A-Za-z_]{1,60}$")]
    webp: str  # in base64


@dataclass(frozen=True, kw_only=True)
class ForumRow(Record):
    public_id: PublicId
    name: Name
    description: Remark
    system: Name
    language: Name
    time_zone: Name
    house_rules: Json
    post_style: Json
    url: Annotated[str, Field(max_length=200), AfterValidator(_web_address)]
    listed: bool
    applications_open: bool
    hide_declarations: bool
    definition: Json | None = None
    system_version: Annotated[int, Field(ge=0, le=MAX_SYSTEM_VERSIONS)] = 0
    system_shared: bool = False
    wordings: Annotated[Json, shaped_as(StoredWordings)] = field(default_factory=dict)
    extra_fields: list[Json] = field(default_factory=list)
    rewards: Json = field(default_factory=dict)
    rules_text: Text = ""
    catalogue_open: bool = False
    keeps_checks: bool = False
    accent: Annotated[str, Field(pattern="^(#[0-9a-f]{6})?$")] = ""
    banner: Picture | None = None
    banner_part: Literal["top", "middle", "bottom"] = "middle"


@dataclass(frozen=True, kw_only=True)
class SystemVersionRow(Record):
    number: Count
    definition: Json
    author: Label
    created_at: Moment


@dataclass(frozen=True, kw_only=True)
class SystemDraftRow(Record):
    outline: Json
    based_on: Count


@dataclass(frozen=True, kw_only=True)
class NamedRow(Record):
    public_id: PublicId
    name: Name
    description: Text


@dataclass(frozen=True, kw_only=True)
class EntryRow(NamedRow):
    kind: Name
    numbers: Json
    common: bool


@dataclass(frozen=True, kw_only=True)
class HolderRow(NamedRow):
    build: Json
    entries: list[PublicId]
    version: Counter
    gender: names.Gender = ""
    short_name: Label = ""
    name_cases: names.Corrections = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class BeastRow(HolderRow):
    hidden: bool
    aim: Literal["", "random", "weakest", "revenge"] = ""


@dataclass(frozen=True, kw_only=True)
class PersonaRow(HolderRow):
    player_name: Label
    profile_url: Link
    portrait: Picture | None
    created: Moment
    extras: Json = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class CharacterRow(PersonaRow):
    notes: Text
    is_npc: bool
    hidden: bool
    archived: bool


@dataclass(frozen=True, kw_only=True)
class ChangeRow(Record):
    created: Moment
    author: Label
    reason: Remark
    wording: dict[str, list[str]]
    private: bool
    extra_field: Annotated[str, Field(max_length=16)] = ""
    milestones: dict[Remark, Annotated[int, Field(ge=-(10**12), le=10**12)]] | None = None


@dataclass(frozen=True, kw_only=True)
class GrantRow(Record):
    number: Counter
    cause: Literal["gm", "fight", "check", "tournament", "edit", "table"]
    created: Moment
    author: Label
    reason: Remark
    reversed_at: Moment | None
    reversed_by: Label
    reversal_reason: Remark


@dataclass(frozen=True, kw_only=True)
class GrantLineRow(Record):
    character: PublicId
    counter: Text
    name: Label
    amount: Annotated[int, Field(ge=-2 * MAX_COUNT, le=2 * MAX_COUNT)]


@dataclass(frozen=True, kw_only=True)
class CheckRow(Record):
    key: PublicId
    name: Name
    weekly_limit: Annotated[int, Field(ge=1, le=MAX_WEEKLY)] | None
    open_to_players: bool
    inputs: dict[str, int | str]
    outline: Json
    names: list[Json]


@dataclass(frozen=True, kw_only=True)
class CheckEntryRow(Record):
    number: Counter
    check_key: PublicId
    name: Name
    inputs: list[tuple[Label, Label]]
    words: Text
    author: Label
    last_roll: Counter
    created: Moment


@dataclass(frozen=True, kw_only=True)
class AttemptRow(Record):
    character: PublicId | None
    name: Name
    was_hidden: bool
    record: Json
    pasted_posts: list[Label]
    grant: Counter | None
    taken_back_at: Moment | None
    taken_back_by: Label
    reason: Remark


@dataclass(frozen=True, kw_only=True)
class ApplicationRow(PersonaRow):
    status: Literal["waiting", "returned", "approved", "declined"]
    wishes: Text
    comment: Text
    character: PublicId | None
    comment_is_note: bool = False
    comment_is_draft: bool = False


@dataclass(frozen=True, kw_only=True)
class TournamentRow(Record):
    public_id: PublicId
    title: Name
    kind: Literal["knockout", "round_robin"]
    draw: list[Count]
    prizes: list[Json]
    author: Label
    created_at: Moment
    finished_at: Moment | None
    called_off: Remark
    version: Counter


@dataclass(frozen=True, kw_only=True)
class SeatRow(Record):
    character: PublicId
    number: Count
    slot: Count
    withdrew_at: Moment | None
    place: Count | None
    award: Json | None


@dataclass(frozen=True, kw_only=True)
class FightRow(Record):
    public_id: PublicId
    title: Remark
    thread_url: Link
    notes: Text
    show_odds: bool
    revealed: bool  # only format 1 is read by it; since then each participant says
    players_act: bool
    deadline: Moment | None
    round_hours: Annotated[int, Field(ge=1, le=LONGEST_ALLOWANCE)] | None
    setup: Json
    state: Json
    fingerprint: str
    round_count: Count
    finished: bool
    roll_count: Annotated[int, Field(ge=0, le=1_000_000)]
    aftermath: Annotated[list[tuple[Name, Json]], Field(max_length=MAX_FIGHTERS)] | None
    version: Counter
    revision: Counter
    created_at: Moment
    moved_at: Moment
    imported_as: Label = ""
    dice_thread_url: Link = ""
    tournament: PublicId | None = None
    last_used: LastUsed = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ParticipantRow(Record):
    public_id: PublicId
    fighter: Name
    character: PublicId | None
    result: Literal["", "won", "lost", "drawn"]
    sheet: Json | None = None
    naming: Annotated[Json, AfterValidator(_naming)] | None = None
    absent: bool = False
    entered_hidden: bool = False
    revealed: bool = False
    nicks: list[Name] = field(default_factory=list)
    accounts: list[Name] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class CorrectionRow(Record):
    number: RoundNumber
    is_undo: bool
    reason: Remark
    needs_notice: bool
    created_at: Moment


@dataclass(frozen=True, kw_only=True)
class RollRow(ServerRoll):
    created_at: Moment


@dataclass(frozen=True, kw_only=True)
class RoundRow(Record):
    number: RoundNumber
    record: Json
    events: list[Any]
    state: Json
    unused_dice: list[tuple[str, str, int]]
    fingerprint: str
    words: Annotated[str, Field(max_length=200_000)]
    pasted_posts: list[Label]
    player_posts: list[tuple[Name, Link]]
    created_at: Moment
    posted: bool
    post_url: Link
    superseded_by: Annotated[int, Field(ge=1)] | None  # counting the fight's corrections
    declared: list[tuple[Name, bool, bool]] = field(default_factory=list)
    unrecorded: Values = field(default_factory=dict)
    story: StoredStory = field(default_factory=dict)
    called: Annotated[list[tuple[Remark, Remark]], Field(max_length=MAX_FIGHTERS)] | None = None


@dataclass(frozen=True, kw_only=True)
class DraftRow(Record):
    number: RoundNumber
    values: Values
    joins: list[Json]
    rulings: list[Json]
    sums: list[Json]
    origins: dict[str, tuple[Count, Origin]]
    pasted_posts: list[Label]
    touched: bool
    set_aside: bool
    withdrawn_dice: list[tuple[Name, Name, Count]] = field(default_factory=list)
    replacements: list[Json] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class DeclarationRow(Record):
    fighter: Name
    by_player: bool
    post_url: Link
    roll_for_me: bool
    returned: bool
    comment: Remark


@dataclass(frozen=True, kw_only=True)
class ThreadPostRow(Record):
    round: RoundNumber
    thread: ForumNumber
    number: ForumNumber
    in_dice_thread: bool
    url: Link
    account: Nick
    author: Nick
    mask: Nick
    posted_at: Moment
    edited_at: Moment | None
    text: PostText
    doubt: Literal["", "early", "gm", "shared", "elsewhere"]
    is_taken: bool
    fighters: Annotated[list[Name], Field(max_length=MAX_FIGHTERS)]
    change: Literal["", "edited", "deleted"]
    changed_text: PostText
    needs_notice: bool


# A line's one key, the model that it keeps, and its fields. The keys are part of the format.
KINDS: tuple[tuple[str, type[Model], type[Record]], ...] = (
    ("forum", Forum, ForumRow),
    ("systemversion", SystemVersion, SystemVersionRow),
    ("systemdraft", SystemDraft, SystemDraftRow),
    ("entry", Entry, EntryRow),
    ("beast", Beast, BeastRow),
    ("character", Character, CharacterRow),
    ("change", Change, ChangeRow),
    ("application", Application, ApplicationRow),
    ("grant", Grant, GrantRow),
    ("grantline", GrantLine, GrantLineRow),
    ("check", Check, CheckRow),
    ("checkentry", CheckEntry, CheckEntryRow),
    ("attempt", Attempt, AttemptRow),
    ("tournament", Tournament, TournamentRow),
    ("seat", Seat, SeatRow),
    ("encounter", Encounter, FightRow),
    ("participant", Participant, ParticipantRow),
    ("correction", Correction, CorrectionRow),
    ("roll", Roll, RollRow),
    ("round", Round, RoundRow),
    ("threadpost", ThreadPost, ThreadPostRow),
    ("draft", Draft, DraftRow),
    ("declaration", Declaration, DeclarationRow),
)
ROWS = {key: row for key, _model, row in KINDS}
KEYS = {model: key for key, model, _row in KINDS}
