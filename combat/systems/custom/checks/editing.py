"""The rules editor at work on one check. Its draft is made anew for each request."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from combat.models import Check
from combat.systems.custom.analysis.suggestions import Suggestion, in_language
from combat.systems.custom.checks.procedure import Procedure
from combat.systems.custom.checks.surroundings import SIDES
from combat.systems.custom.editor.advice import Advice, Button, Problem
from combat.systems.custom.editor.cards import Card, Control, Drawing
from combat.systems.custom.editor.changing import Step
from combat.systems.custom.editor.entries import fields_of
from combat.systems.custom.editor.fields import STEP_LABELS, Field
from combat.systems.custom.editor.outline import ROOT, Thing
from combat.systems.custom.editor.pages import form_of
from combat.systems.custom.editor.presses import Reply
from combat.systems.custom.editor.steps import step_take
from combat.systems.custom.rules.names import name_key, spelt
from forums.models import SystemDraft, User
from forums.phrases import Phrase
from forums.records import Json, dump

OWN_FIELDS = ("name", "requires", "text")


class Change(NamedTuple):
    word: Phrase
    sign: str


# Not "a gain" and "a loss": wounds count up, so more of them is no gain.
CHANGES = {
    "gain": Change(pgettext_lazy("in a check", "Add"), "+"),
    "lose": Change(pgettext_lazy("in a check", "Subtract"), "−"),
}


class _Advice(Advice):
    """Nothing but the check itself can be mended or added to from its page."""

    @cached_property
    def problems(self) -> list[Problem]:
        own = {each.uid for each in self.root.children("actions")[0].walk()}
        return [each for each in super().problems if each.thing.uid in own]

    def suggestions(self, thing: Thing, field: Field) -> list[Suggestion]:
        of_fights = {in_language("round"), in_language("action")}
        sides = (it for it in self.root.children("stats") if it.text("id").startswith(SIDES))
        unoffered = of_fights | {spelt(each.name) for each in sides}
        found = super().suggestions(thing, field)
        return [each for each in found if each.text.partition(" ")[0] not in unoffered]

    def sentence(self, step: Thing) -> str:
        """A fight's sentences speak of fighters and pools, and a check has neither."""
        pool, amount = step.text(step.kind), step.text("amount").strip()
        if step.kind not in CHANGES or not (pool and amount):
            return ""
        change = CHANGES[step.kind].sign + (amount if amount.isalnum() else f"({amount})")
        return _("On the sheet: %(name)s %(change)s.") % {"name": pool, "change": change}

    def _missing(self, field: Field, text: str) -> tuple[Button, ...]:
        return ()


class _Drawing(Drawing):
    advice_type = _Advice

    def __init__(self, draft: SystemDraft, user: int, procedure: Procedure) -> None:
        pools = Thing(draft.outline).children("pools")
        holdings = procedure.surroundings.holdings
        self._passing = {each.uid for each in pools if name_key(each.name) not in holdings}
        self.step_labels = {key: STEP_LABELS[key] for key in ("roll", "table", "if")}
        if holdings:
            first, *others = (each.name for each in holdings.values())
            names = ", ".join([first, *others[:1]]) + ("…" if others[1:] else "")
            self.step_labels |= {kind: f"{it.word}: {names}" for kind, it in CHANGES.items()}
        super().__init__(draft, user)

    def card(self, thing: Thing, fields: Iterable[Field], offered: str = "") -> Card:
        card = super().card(thing, fields, offered)
        if card.lead and thing.kind in CHANGES:
            card.lead = CHANGES[thing.kind].word
        return card

    def _control(self, thing: Thing, field: Field) -> Control:
        """A pool that is full again in the next fight is not offered."""
        if field.of == "pools":
            field = replace(field, label=pgettext_lazy("in a check", "What"))
        control = super()._control(thing, field)
        unoffered = self._passing - {control.value}
        return replace(control, choices=[it for it in control.choices if it[0] not in unoffered])


def page_of(check: Check, user: int) -> dict[str, Any]:
    procedure = Procedure(check)
    draft = _draft_of(procedure)
    drawing = _Drawing(draft, user, procedure)
    action = drawing.root.children("actions")[0]
    own = {
        "check": check,
        "part": drawing.card(action, (it for it in fields_of(action) if it.key in OWN_FIELDS)),
        "listing": drawing.listing(action, "steps"),
        "knacks": procedure.surroundings.knacks,
        "holdings": [each.name for each in procedure.surroundings.holdings.values()],
    }
    return own | form_of(drawing, draft, user, action.uid) | {"samples": []}


def check_step(*, check: Check, user: User, step: Step) -> Reply:
    """Call it with the forum's row locked. It refuses only a check that grows too large."""
    procedure = Procedure(check)
    draft = _draft_of(procedure)
    before = _all_but_the_steps(draft.outline)
    reply = step_take(
        draft, replace(step, action="") if step.action.startswith("discard") else step, user
    )
    if _all_but_the_steps(draft.outline) != before:
        return Reply(_("Only the check itself can be changed here."), is_refusal=True)
    action = draft.outline["actions"][0]
    check.name, check.outline = action["name"], {"uid": ROOT, "actions": [action]}
    check.history, check.clashes, check.senders = draft.history, draft.clashes, draft.senders
    check.names = [dump(each) for each in procedure.surroundings.known]
    check.save()
    return reply


def _draft_of(procedure: Procedure) -> SystemDraft:
    """Never stored. Undoing across a renaming would bring old names back, so it ends there."""
    check = procedure.check
    return SystemDraft(
        forum=check.forum,
        outline=procedure.outline,
        history=[] if procedure.is_respelt else check.history,
        clashes=check.clashes,
        senders=check.senders,
    )


def _all_but_the_steps(outline: Json) -> str:
    own, *others = outline["actions"] or [{}]
    return repr(
        outline | {"actions": [[own.get(key) for key in ("uid", "kind", "target")], others]}
    )
