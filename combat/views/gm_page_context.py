"""What the encounter page shows."""

import json
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from combat.display import cards, rows
from combat.display.fighter_status import fighter_statuses
from combat.display.log import entry
from combat.display.offers import offers
from combat.display.posts import Posts
from combat.display.proposed import ending_of, proposed
from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
from combat.drafting.screen import layout_of
from combat.forms.rulings import RULINGS
from combat.models import Encounter
from combat.models.selectors import (
    RecentRounds,
    engagements_elsewhere,
    recent_rounds,
    unannounced_corrections,
)
from combat.narration import phrases
from combat.rules.fingerprint import chained
from combat.services.aftermath import aftermath_forms
from combat.services.corrections import unfinished_corrections
from combat.views.lookup import edit_url, gm_context
from combat.views.round_input import RoundInput

ROUNDS_SHOWN = 5
RECAP_AFTER = timedelta(hours=12)
# A template takes several times longer over a name that is missing than over one that is empty.
_USUALLY_BLANK = dict.fromkeys(
    ["cause", "copied", "is_answer", "is_player", "notice", "paste", "proposal", "thread_news"], ""
)


def form_context(
    request: HttpRequest, preview: RoundPreview, recent: RecentRounds | None = None
) -> dict[str, Any]:
    """The round's form and the post beside it: all that changes as the GM types."""
    encounter = preview.encounter
    correcting = preview.draft.number <= encounter.round_count
    readiness = Readiness(preview)
    fighters = cards.cards(readiness)
    return _USUALLY_BLANK | gm_context(
        encounter,
        preview=preview,
        number=preview.draft.number,
        correcting=correcting,
        form_url=edit_url(encounter, preview.draft.number),
        drawn=json.dumps(preview.shown_values, ensure_ascii=False, separators=(",", ":")),
        layout=layout_of(preview),
        declared=chained("", preview.declarations)[:16],
        readiness=readiness,
        late=readiness.names(readiness.late) if readiness.is_overdue else "",
        awaited=readiness.names(readiness.undeclared),
        unlinked=any(each not in readiness.linked for each in readiness.undeclared),
        cards=fighters,
        sides=rows.sides(readiness, fighters),
        pending=cards.pending(preview),
        round_options=preview.table.round.controls,
        round_options_set=any(control.value for control in preview.table.round.controls),
        doomed=[(prefix_of(each.id), each.name) for each in preview.doomed],
        so_far=cards.so_far(preview),
        verdict=cards.verdict(preview),
        offers=offers(Posts(request, encounter), readiness, recent),
    )


def paste_context(preview: RoundPreview, given: RoundInput) -> dict[str, Any]:
    """What the paste box and the thread's posts propose."""
    posts = given.waiting.attributed(preview, given.picks)
    thread = {"thread_posts": posts, "changed_posts": given.waiting.changed}
    if not (posts or given.paste.strip()):
        return thread
    proposal = given.waiting.proposal(preview, posts, given.pasted, given.picks)
    return thread | {
        "paste": given.paste,
        "found": proposal.match.found,
        "proposal": proposal,
        "proposed": proposed(proposal),
        "paste_ending": ending_of(proposal, Readiness(preview)),
        "paste_warnings": proposal.warnings,
    }


def page_context(request: HttpRequest, preview: RoundPreview) -> dict[str, Any]:
    encounter = preview.encounter
    recent = recent_rounds(encounter, ROUNDS_SHOWN)
    form = form_context(request, preview, recent)
    told = request.POST.get("told", "").split() if "step" in request.POST else ()
    tiles = [] if form["sides"] else fighter_statuses(encounter, preview.opening, for_gm=True)
    return form | {
        "fighter_statuses": tiles,
        "house_rules": encounter.house_rules,
        "log": [entry(stored, for_gm=True, told=told) for stored in recent.latest],
        "is_long_ago": timezone.now() - encounter.moved_at > RECAP_AFTER,
        "has_earlier": encounter.round_count > ROUNDS_SHOWN,
        "ending": phrases.plain(phrases.verdict(encounter.current)),
        "has_sheets": _changes_sheets(encounter),
        "rulings": {
            kind: form.title for kind, form in RULINGS.items() if form.applies_to(preview.opening)
        },
        "unfinished": unfinished_corrections(encounter),
        "unannounced": unannounced_corrections(encounter.pk),
        "elsewhere": [] if encounter.finished else engagements_elsewhere(encounter.pk),
    }


def just_resolved(context: dict[str, Any]) -> dict[str, Any]:
    """The GM waits for this answer, so the folded call for dice is left to the next one."""
    return context | {
        "offers": [
            replace(offer, is_put_off=True, stamp=offer.key) if offer.is_folded else offer
            for offer in context["offers"]
        ]
    }


def _changes_sheets(encounter: Encounter) -> bool:
    if not encounter.finished:
        return False
    if encounter.aftermath is not None:
        return True
    return any(form.fields or form.changes() for form in aftermath_forms(encounter, None).values())
