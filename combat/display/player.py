"""What a player may see of the present round. Nothing else reaches their page."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from combat.display.declared import in_words, players_controls
from combat.display.fighter_status import FighterStatus
from combat.display.log import LogEntry, ShownDie
from combat.display.public import PublicFight
from combat.drafting.fields import prefix_of
from combat.drafting.readiness import Readiness
from combat.narration import phrases


@dataclass(frozen=True)
class Other:
    name: str
    declared: bool
    declaration: str


@dataclass(frozen=True, kw_only=True)
class PlayerState:
    fighter: str
    title: str
    public_url: str
    thread_url: str
    revision: int
    number: int
    deadline: datetime | None
    fighter_statuses: list[FighterStatus]
    last: LogEntry | None
    status: str
    declared: str
    returned_with: str
    can_change: bool
    can_roll: bool
    dice: list[ShownDie]
    others: list[Other]


def player_state(readiness: Readiness, fighter: str) -> PlayerState:
    encounter, preview = readiness.encounter, readiness.preview
    made, last = readiness.declarations.get(fighter), encounter.log.last()
    own = [
        field
        for field in preview.die_fields
        if field.die.fighter == fighter and readiness.uses_links
    ]
    public = PublicFight(encounter)
    return PlayerState(
        fighter=fighter,
        title=encounter.title,
        public_url=encounter.get_absolute_url(),
        thread_url=encounter.thread_url,
        revision=encounter.revision,
        number=preview.draft.number,
        deadline=encounter.deadline,
        fighter_statuses=public.fighter_statuses(preview.opening),
        last=public.entry(last) if last else None,
        status=_status(readiness, fighter),
        declared=declaration_of(readiness, fighter) if readiness.has_declared(fighter) else "",
        returned_with=made.comment if made and made.returned else "",
        can_change=readiness.has_declared(fighter) and readiness.may_declare(fighter),
        can_roll=readiness.is_locked and _owes(readiness, fighter),
        dice=[
            ShownDie(purpose=field.label, face=field.roll.face, sides=field.die.sides)
            for field in own
            if field.roll
        ],
        others=[
            _other(readiness, each, viewer=fighter)
            for each in readiness.acting
            if each != fighter and readiness.uses_links
        ],
    )


def declaration_of(readiness: Readiness, fighter: str) -> str:
    if prefix_of(fighter) in readiness.preview.skipping:
        return _("skips the turn")
    asks = (ask for ask in readiness.preview.table.fighters if ask.fighter.id == fighter)
    controls = (control for ask in asks for control in players_controls(ask))
    return in_words(controls, readiness.encounter.system.wording)


def is_secret(readiness: Readiness) -> bool:
    return readiness.encounter.forum.hide_declarations and not readiness.is_locked


def _other(readiness: Readiness, other: str, *, viewer: str) -> Other:
    fighters = readiness.preview.opening.by_id
    allied = viewer in fighters and fighters[viewer].side == fighters[other].side
    # A hidden fighter's choices name its dice and its attacks.
    veiled = other in readiness.encounter.hidden
    visible = readiness.has_declared(other) and not veiled and (allied or not is_secret(readiness))
    return Other(
        fighters[other].name,
        readiness.has_declared(other),
        declaration_of(readiness, other) if visible else "",
    )


def waits_for(readiness: Readiness, fighter: str) -> bool:
    if readiness.has_declared(fighter):
        return readiness.is_locked and _owes(readiness, fighter)
    return readiness.may_declare(fighter)


def _owes(readiness: Readiness, fighter: str) -> bool:
    """The GM can change a round after the server has rolled, so that it needs another die."""
    own = (field for field in readiness.preview.die_fields if field.die.fighter == fighter)
    return any(field.is_needed if fighter in readiness.served else field.is_open for field in own)


def _status(readiness: Readiness, fighter: str) -> str:
    if readiness.encounter.finished:
        return phrases.plain(phrases.verdict(readiness.encounter.current))
    if not readiness.uses_links:
        return _("In this fight you declare on the forum, and the GM enters it.")
    if fighter not in readiness.acting:
        return _("Your character does not act in this round.")
    if prefix_of(fighter) in readiness.preview.skipping:
        return _("The deadline has passed, so you skip this turn.")
    if not readiness.has_declared(fighter):
        return (
            ""
            if readiness.may_declare(fighter)
            else _("Dice have been rolled, so the GM enters your action.")
        )
    if readiness.undeclared:
        return _("Waiting for declarations: %(names)s.") % {
            "names": readiness.names(readiness.undeclared)
        }
    if _owes(readiness, fighter):
        return _("Everyone has declared. Roll your dice.")
    return _("You have done your part. The GM will post the result.")
