"""Who has done their part of the present round, and whom it waits for."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.models import Declaration, Participant


@dataclass(frozen=True)
class Wait:
    for_gm: bool
    text: str


class Readiness:
    def __init__(self, preview: RoundPreview) -> None:
        self.preview = preview
        self.encounter = encounter = preview.encounter
        self.is_present = preview.draft.number > encounter.round_count and not encounter.finished
        self.uses_links = encounter.players_act and self.is_present
        self.acting = [ask.fighter.id for ask in preview.table.fighters]

    @property
    def participants(self) -> list[Participant]:
        return [each for each in self.encounter.cast if not each.absent]

    @cached_property
    def linked(self) -> set[str]:
        return {
            each.fighter
            for each in (self.participants if self.uses_links else ())
            if hasattr(each.character, "player_link")
        }

    @cached_property
    def npcs(self) -> set[str]:
        """Those who have no player to roll for them."""
        played = {
            each.fighter
            for each in self.participants
            if each.character and not each.character.is_npc
        }
        # Made-up fighters stand for players too, in a fight where nobody has a saved sheet.
        return set(self.preview.opening.by_id) - played - self.linked if played else set()

    @cached_property
    def declarations(self) -> dict[str, Declaration]:
        draft = self.preview.draft
        made = draft.declarations.all() if self.uses_links and draft.pk else ()
        return {each.fighter: each for each in made}

    def has_declared(self, fighter: str) -> bool:
        return fighter in self.declarations and not self.declarations[fighter].returned

    @cached_property
    def undeclared(self) -> list[str]:
        return [each for each in self.acting if self.uses_links and not self.has_declared(each)]

    @property
    def is_locked(self) -> bool:
        """Once all have declared, no player can change their mind, and the dice can be rolled."""
        return self.uses_links and not self.undeclared

    def may_declare(self, fighter: str) -> bool:
        if fighter not in self.acting or not self.uses_links:
            return False
        if fighter in self.declarations and self.declarations[fighter].returned:
            return True
        # The server's rolls are public from the moment they are made.
        seen = any(roll.purpose != "free" for roll in self.preview.dice.rolls)
        seen |= any(
            field.value for field in self.preview.die_fields if field.die.fighter == fighter
        )
        return not seen and not self.is_locked

    @cached_property
    def owing_dice(self) -> list[str]:
        owing = (field.die.fighter for field in self.preview.die_fields if field.is_needed)
        return list(dict.fromkeys(owing))

    @cached_property
    def silent(self) -> list[str]:
        """The players of whom there is no sign in this round."""
        if self.uses_links:
            return self._played(self.undeclared)
        fields = self.preview.die_fields
        heard = {field.die.fighter for field in fields if not field.is_open}
        asked = {field.die.fighter for field in fields}
        return [each for each in self.acting if each in asked - heard - self.npcs - self.served]

    @property
    def lacks_only_unseen(self) -> bool:
        """Whether the round waits for dice that are left to the server, and for no player."""
        unseen = self.preview.npcs.unseen
        if not (unseen and self.owing_dice and unseen.issuperset(self.owing_dice)):
            return False
        return not (self.undeclared or self.silent or self.preview.has_errors)

    @property
    def late(self) -> list[str]:
        owing = [] if self.undeclared else self.owing_dice
        return list(dict.fromkeys([*self.silent, *self._rolling(owing)]))

    @property
    def is_overdue(self) -> bool:
        deadline = self.encounter.deadline
        return (
            self.is_present
            and deadline is not None
            and deadline < timezone.now()
            and bool(self.late)
        )

    def names(self, fighters: list[str]) -> str:
        return ", ".join(self.preview.opening.by_id[each].name for each in fighters)

    @property
    def wait(self) -> Wait:
        preview = self.preview
        if preview.has_errors:
            return Wait(True, _("Mend the round: something in it is wrong."))
        if self.is_overdue:
            return self._wait(_("The deadline has passed. Late: %(names)s."), self.late, gm=True)
        if own := [each for each in self.undeclared if each not in self.linked]:
            return self._wait(_("Declare for: %(names)s."), own, gm=True)
        if self.undeclared:
            return self._wait(_("Waiting for declarations: %(names)s."), self.undeclared)
        if not preview.draft.touched and not self.uses_links:
            posting = self._played(self.acting) or self.acting
            return self._wait(_("Waiting for posts: %(names)s."), posting)
        if preview.is_ready or self.lacks_only_unseen:
            return Wait(True, _("Everything is in. Confirm the round."))
        if rolling := self._rolling(self.owing_dice):
            return self._wait(_("Waiting for dice: %(names)s."), rolling)
        return self._wait(_("Roll for: %(names)s."), self.owing_dice, gm=True)

    def _wait(self, template: str, fighters: list[str], *, gm: bool = False) -> Wait:
        return Wait(gm, template % {"names": self.names(fighters)})

    def _played(self, fighters: list[str]) -> list[str]:
        return [each for each in fighters if each not in self.npcs]

    def _rolling(self, fighters: list[str]) -> list[str]:
        """Those whose players roll for themselves."""
        return [each for each in self._played(fighters) if each not in self.served]

    @property
    def served(self) -> set[str]:
        """Those for whom the server rolls."""
        asked = {each.fighter for each in self.declarations.values() if each.roll_for_me}
        asked |= self.preview.npcs.unseen
        return asked | {each for each in self.acting if prefix_of(each) in self.preview.skipping}
