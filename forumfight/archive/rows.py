"""What an archive's lines hold. Each field is named after the model's field that it keeps.

A row belongs to the forum, character, fight or draft above it, so it cannot name another forum's.
A new field needs a default, for the sake of older archives, and a new `lines.FORMAT`.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from characters.ledger.fields import MAX_COUNT
from combat.checks.records import MAX_WEEKLY
from combat.forms.deadlines import LONGEST_ALLOWANCE
from combat.narration.forum_wordings import StoredWordings
from combat.rules.recorded import Origin, ServerRoll
from combat.rules.story import LastUsed, StoredStory
from forumfight.archive.fields import (
    Counter,
    ForumLink,
    ForumNumber,
    Link,
    Naming,
    Nick,
    PostText,
    PublicId,
    RoundNumber,
    Text,
    Values,
)
from forums import names
from forums.limits import MAX_FIGHTERS, MAX_SYSTEM_VERSIONS
from forums.records import Count, Json, Label, Moment, Name, Record, Remark, shaped_as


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
    url: ForumLink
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
    naming: Naming | None = None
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
