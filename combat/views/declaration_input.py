"""What a request to a player's link says, and what its button does."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from combat.display.unsaved import control_in_words
from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
from combat.forms.players import DeclarationForm
from combat.models import Encounter
from combat.rules.fingerprint import shown
from combat.services.drafts import draft_of
from combat.services.locking import round_changed
from combat.services.players import player_declare, player_roll, readiness_of
from combat.services.steps import Reply, Step
from forums.errors import Refusal
from forums.http import posted


def layout_for_player(readiness: Readiness) -> str:
    """A round can be undone and resolved anew, and the next one then has the same number."""
    return shown(readiness.preview.previous_fingerprint)


class DeclarationInput:
    def __init__(self, request: HttpRequest, fighter: str) -> None:
        self.posted, self.fighter = posted(request), fighter
        self.action = request.POST.get("action", "")
        self.step = Step.read(request.POST.get("step", ""))
        self.round = request.POST.get("round", "")
        self.layout = request.POST.get("layout", "")
        own = f"{prefix_of(fighter)}-"
        self.entries = {
            name: request.POST.get(name, "")
            for name in request.POST
            if name.startswith(own) or name in DeclarationForm.base_fields
        }
        self.is_changing = bool(self.entries) or "change" in request.GET or "change" in request.POST

    def act(self, encounter: Encounter) -> Reply:
        readiness = readiness_of(encounter)
        try:
            if not self._is_of(readiness):
                raise Refusal(self.obstacle(readiness))
            if self.action == "roll":
                player_roll(readiness=readiness, fighter=self.fighter)
            else:
                self._declare(readiness)
        except Refusal as refusal:
            return Reply(refusal=str(refusal))
        return Reply(done=True)

    def form(self, readiness: Readiness) -> DeclarationForm | None:
        """With what was entered, unless that was for another round."""
        is_bound = self._is_of(readiness)
        is_changing = self.is_changing and (is_bound or self.posted is None)
        if not readiness.may_declare(self.fighter) or (
            readiness.has_declared(self.fighter) and not is_changing
        ):
            return None
        return self._form(readiness, is_bound=is_bound)

    def obstacle(self, readiness: Readiness) -> str:
        if self._is_of(readiness):
            return _("The declarations for this round are closed. Only the GM can change one now.")
        return _("The fight has moved on since this page was opened, so nothing was changed.")

    def unsaved(self, readiness: Readiness) -> tuple[str, ...]:
        """What was entered, if it can no longer be declared. Only the player's own, in words."""
        if not self.entries or (self._is_of(readiness) and readiness.may_declare(self.fighter)):
            return ()
        encounter, preview = readiness.encounter, readiness.preview
        if self.round in map(str, range(1, encounter.round_count + 1)):
            preview = RoundPreview(encounter, draft_of(encounter, int(self.round)))
        if all(ask.fighter.id != self.fighter for ask in preview.table.fighters):
            return tuple(filter(None, [self.entries.get("post_url")]))
        # The player's own questions only, since a label could tell of the GM's.
        form = DeclarationForm(
            self.entries, preview=preview, fighter=self.fighter, initial={}, only_edits=True
        )
        held = preview.shown_values
        lost = [
            control
            for control in form.controls
            if self.entries.get(control.name) and held.get(control.name) != control.value
        ]
        name = preview.opening.by_id[self.fighter].name
        said = [control_in_words(name, control, control.value) for control in lost]
        return tuple(filter(None, [*said, self.entries.get("post_url")]))

    def _declare(self, readiness: Readiness) -> None:
        if self.fighter not in readiness.acting:
            raise Refusal(_("Your character does not act in this round."))
        form = self._form(readiness, is_bound=True)
        if not form.is_valid():
            raise Refusal(_("Mend the fields marked in red first."))
        if (
            readiness.has_declared(self.fighter)
            and not readiness.may_declare(self.fighter)
            and form.values().items() <= readiness.preview.draft.values.items()
        ):
            return  # a second tap on the declaration that closed the round
        if self.step and not (self.layout == layout_for_player(readiness) and form.is_as_sent()):
            raise round_changed()
        player_declare(
            readiness=readiness, fighter=self.fighter, values=form.values(), **form.cleaned_data
        )

    def _is_of(self, readiness: Readiness) -> bool:
        return readiness.uses_links and self.round == str(readiness.preview.draft.number)

    def _form(self, readiness: Readiness, *, is_bound: bool) -> DeclarationForm:
        made = readiness.declarations.get(self.fighter)
        initial = {"post_url": made.post_url if made else ""}
        return DeclarationForm(
            self.posted if is_bound else None,
            preview=readiness.preview,
            fighter=self.fighter,
            initial={**initial, "roll_for_me": made.roll_for_me if made else True},
            only_edits=bool(self.step),
            is_checked=bool(self.action),
        )
