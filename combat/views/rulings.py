"""The GM's last word: rulings, newcomers, replaced rolls, and the end by agreement."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.display.log import shown_rolls
from combat.drafting.preview import RoundPreview
from combat.forms.corrections import ReplacementForm
from combat.forms.fighter_row import FighterRow
from combat.forms.roster import MADE_UP, Roster
from combat.forms.rulings import RULINGS, EndingForm
from combat.models import Encounter
from combat.narration.phrases import side_names
from combat.services.drafts import draft_of
from combat.services.preamble import fighters_join, ruling_add
from combat.services.rolls import roll_replace
from combat.services.rounds import fight_end
from combat.views.form_page import form_page
from combat.views.lookup import edit_url, gm_context, managed_encounter, require_editable
from forums.http import SignedInRequest, posted


@require_http_methods(["GET", "POST"])
@login_required
def ruling(
    request: SignedInRequest, fight_id: str, kind: str, corrected: int | None = None
) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if kind not in RULINGS:
        raise Http404
    number = _round_of(encounter, corrected)
    state = RoundPreview(encounter, draft_of(encounter, number)).opening
    form = RULINGS[kind](posted(request), state=state)

    def add(fresh: Encounter) -> None:
        ruling_add(encounter=fresh, draft=draft_of(fresh, number), ruling=form.ruling())

    return form_page(
        request,
        encounter,
        form,
        add,
        back=edit_url(encounter, number),
        title=form.title,
        lead=_("It takes effect at the start of round %(number)s.") % {"number": number},
        button=_("Add to the round"),
    )


@require_http_methods(["GET", "POST"])
@login_required
def join(request: SignedInRequest, fight_id: str, corrected: int | None = None) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    number = _round_of(encounter, corrected)
    state = RoundPreview(encounter, draft_of(encounter, number)).opening
    own_side = next(str(side) for side in range(1, 100) if str(side) not in state.sides)
    roster = Roster(encounter.forum, joining=encounter)
    for fighting in encounter.participants.values_list("character__public_id", flat=True):
        roster.characters.pop(fighting, None)
    row = FighterRow(
        roster,
        {name: request.POST.get(name, "") for name in request.POST},
        prefix="row1",
        sides=side_names(state) | {own_side: _("A side of their own")},
        initial={
            "who": next(iter(roster.beasts | roster.characters), MADE_UP),
            "side": state.sides[-1],
        },
    )
    back = edit_url(encounter, number)
    if "start" not in request.POST or not row.is_complete():
        return render(request, "combat/join.html", gm_context(encounter, form=row, back=back))

    def add(fresh: Encounter) -> None:
        fighters_join(encounter=fresh, draft=draft_of(fresh, number), entrants=row.entrants())

    return form_page(request, encounter, row, add, back=back, template="combat/join.html")


@require_http_methods(["GET", "POST"])
@login_required
def end(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    if encounter.finished:
        return redirect(encounter.gm_url)
    preview = RoundPreview(encounter, draft_of(encounter))
    form = EndingForm(posted(request), state=preview.opening)
    lead = _("You can reopen it later.")
    if any(field.is_open and field.die.purpose == "free" for field in preview.die_fields):
        lead += " " + _("A free roll still waits for its dice. The server will roll them.")

    def agree(fresh: Encounter) -> None:
        data = form.cleaned_data
        fight_end(encounter=fresh, winner=data["winner"] or None, reason=data["reason"])

    return form_page(
        request,
        encounter,
        form,
        agree,
        back=encounter.gm_url,
        title=_("End the fight by agreement"),
        lead=lead,
        button=_("End the fight"),
    )


@require_http_methods(["GET", "POST"])
@login_required
def replace_roll(request: SignedInRequest, fight_id: str, number: int) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    roll = get_object_or_404(encounter.rolls, number=number)
    form = ReplacementForm(posted(request), sides=roll.sides)

    def replace(fresh: Encounter) -> None:
        roll_replace(encounter=fresh, roll=roll, **form.cleaned_data)

    [shown] = shown_rolls(encounter, [roll], for_gm=True)
    labels = {}
    if roll.round <= encounter.last_open_round:
        fields = RoundPreview(encounter, draft_of(encounter, roll.round)).die_fields
        labels = {field.die: field.label for field in fields if field.blow}
    details = {
        "round": roll.round,
        "name": shown.name,
        "purpose": labels.get(roll.die, shown.die.purpose),
        "sides": roll.sides,
        "face": roll.face,
    }
    lead = _("Round %(round)s. %(name)s, %(purpose)s: a d%(sides)s showed %(face)s.") % details
    if roll.round <= encounter.round_count:
        lead += " " + _("The replacement counts once you agree to the correction.")
    return form_page(
        request,
        encounter,
        form,
        replace,
        back=edit_url(encounter, roll.round),
        title=_("Replace roll no. %(number)s") % {"number": roll.number},
        lead=lead,
        button=_("Replace the roll"),
    )


def _round_of(encounter: Encounter, corrected: int | None) -> int:
    """The round being corrected, or else the present one."""
    if corrected is not None:
        require_editable(encounter, corrected)
    return corrected or encounter.round_count + 1
