"""What the encounter page shows."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from combat.display import cards
from combat.display.log import entry
from combat.display.tiles import characters_of, tiles
from combat.forms.rulings import RULINGS
from combat.models import Round
from combat.narration import phrases
from combat.posts import Parts, Posts
from combat.selectors import engagements
from combat.views.lookup import edit_url, gm_context
from combat.worksheet import Worksheet

ROUNDS_SHOWN = 5


@dataclass(frozen=True)
class Offer:
    """A post that the GM may want to copy now."""

    key: str
    title: str
    parts: Parts
    resolved: Round | None = None


def form_context(
    request: HttpRequest, sheet: Worksheet, last: Round | None = None
) -> dict[str, Any]:
    """The round's form and the post beside it: all that changes as the GM types."""
    encounter = sheet.encounter
    correcting = sheet.draft.number <= encounter.round_count
    return gm_context(
        encounter,
        sheet=sheet,
        number=sheet.draft.number,
        correcting=correcting,
        form_url=edit_url(encounter, sheet.draft.number),
        drawn=json.dumps(sheet.shown_values, ensure_ascii=False, separators=(",", ":")),
        cards=cards.cards(sheet),
        pending=cards.pending(sheet),
        round_options_set=any(control.value for control in sheet.table.round.controls),
        so_far=cards.so_far(sheet),
        verdict=cards.verdict(sheet),
        offers=_offers(request, sheet, last, correcting=correcting),
    )


def page_context(request: HttpRequest, sheet: Worksheet) -> dict[str, Any]:
    encounter = sheet.encounter
    latest = list(encounter.log.reverse()[:ROUNDS_SHOWN])
    characters = characters_of(encounter)
    return form_context(request, sheet, latest[0] if latest else None) | {
        "tiles": tiles(encounter, sheet.opening, for_gm=True, characters=characters),
        "log": [entry(stored, for_gm=True) for stored in latest],
        "has_earlier": encounter.round_count > ROUNDS_SHOWN,
        "ending": phrases.plain(phrases.verdict(encounter.current)),
        "has_sheets": bool(characters),
        "rulings": {kind: form.title for kind, form in RULINGS.items()},
        "unannounced": encounter.corrections.filter(needs_notice=True).order_by("pk"),
        "elsewhere": []
        if encounter.finished
        else engagements(characters.values(), besides=encounter),
    }


def _offers(
    request: HttpRequest, sheet: Worksheet, last: Round | None, *, correcting: bool
) -> list[Offer]:
    """The first is shown, and the other folded away."""
    encounter, number = sheet.encounter, sheet.draft.number
    posts = Posts(request, encounter)
    if (sheet.draft.touched and not encounter.finished) or correcting:
        if sheet.is_ready:
            title = _("The post for round %(number)s") % {"number": number}
            return [Offer("preview", title, posts.round(sheet.played, sheet.words))]
        return [] if correcting else [_request(posts, sheet)]
    if last := last or encounter.log.last():
        title = _("The post for round %(number)s") % {"number": last.number}
        done = Offer("result", title, posts.resolved(last), last)
    else:
        done = Offer("opening", _("The opening post"), posts.opening())
    return [done] if encounter.finished else [done, _request(posts, sheet)]


def _request(posts: Posts, sheet: Worksheet) -> Offer:
    return Offer("request", _("Post: who must roll what"), posts.request(sheet))
