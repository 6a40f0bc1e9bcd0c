"""What a player may see of the present round. Nothing else reaches their page."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from combat.display.declared import in_words, players_controls
from combat.display.fighter_status import Tile
from combat.display.log import Entry, ShownDie
from combat.display.public import PublicFight
from combat.drafting.questions import prefix_of
from combat.drafting.readiness import RollCall
from combat.narration import phrases


@dataclass(frozen=True)
class Other:
    name: str
    declared: bool
    declaration: str


@dataclass(frozen=True, kw_only=True)
class Seat:
    fighter: str
    title: str
    public_url: str
    thread_url: str
    revision: int
    number: int
    deadline: datetime | None
    tiles: list[Tile]
    last: Entry | None
    status: str
    declared: str
    returned_with: str
    can_change: bool
    can_roll: bool
    dice: list[ShownDie]
    others: list[Other]


def seat(call: RollCall, fighter: str) -> Seat:
    encounter, sheet = call.encounter, call.sheet
    made, last = call.declarations.get(fighter), encounter.log.last()
    own = [field for field in sheet.die_fields if field.die.fighter == fighter and call.uses_links]
    public = PublicFight(encounter)
    return Seat(
        fighter=fighter,
        title=encounter.title,
        public_url=encounter.get_absolute_url(),
        thread_url=encounter.thread_url,
        revision=encounter.revision,
        number=sheet.draft.number,
        deadline=encounter.deadline,
        tiles=public.tiles(sheet.opening),
        last=public.entry(last) if last else None,
        status=_status(call, fighter),
        declared=declaration_of(call, fighter) if call.has_declared(fighter) else "",
        returned_with=made.comment if made and made.returned else "",
        can_change=call.has_declared(fighter) and call.may_declare(fighter),
        can_roll=call.is_locked and _owes(call, fighter),
        dice=[
            ShownDie(purpose=field.label, face=field.roll.face, sides=field.die.sides)
            for field in own
            if field.roll
        ],
        others=[
            _other(call, each, viewer=fighter)
            for each in call.acting
            if each != fighter and call.uses_links
        ],
    )


def declaration_of(call: RollCall, fighter: str) -> str:
    if prefix_of(fighter) in call.sheet.skipping:
        return _("skips the turn")
    asks = (ask for ask in call.sheet.table.fighters if ask.fighter.id == fighter)
    controls = (control for ask in asks for control in players_controls(ask))
    return in_words(controls, call.encounter.system.wording)


def is_secret(call: RollCall) -> bool:
    return call.encounter.forum.hide_declarations and not call.is_locked


def _other(call: RollCall, other: str, *, viewer: str) -> Other:
    fighters = call.sheet.opening.by_id
    allied = viewer in fighters and fighters[viewer].side == fighters[other].side
    # A hidden fighter's choices name its dice and its attacks.
    veiled = other in call.encounter.hidden
    visible = call.has_declared(other) and not veiled and (allied or not is_secret(call))
    return Other(
        fighters[other].name,
        call.has_declared(other),
        declaration_of(call, other) if visible else "",
    )


def waits_for(call: RollCall, fighter: str) -> bool:
    if call.has_declared(fighter):
        return call.is_locked and _owes(call, fighter)
    return call.may_declare(fighter)


def _owes(call: RollCall, fighter: str) -> bool:
    """The GM can change a round after the server has rolled, so that it needs another die."""
    own = (field for field in call.sheet.die_fields if field.die.fighter == fighter)
    return any(field.is_needed if fighter in call.served else field.is_open for field in own)


def _status(call: RollCall, fighter: str) -> str:
    if call.encounter.finished:
        return phrases.plain(phrases.verdict(call.encounter.current))
    if not call.uses_links:
        return _("In this fight you declare on the forum, and the GM enters it.")
    if fighter not in call.acting:
        return _("Your character does not act in this round.")
    if not call.has_declared(fighter):
        return (
            ""
            if call.may_declare(fighter)
            else _("Dice have been rolled, so the GM enters your action.")
        )
    if call.undeclared:
        return _("Waiting for declarations: %(names)s.") % {"names": call.names(call.undeclared)}
    if _owes(call, fighter):
        return _("Everyone has declared. Roll your dice.")
    return _("You have done your part. The GM will post the result.")
