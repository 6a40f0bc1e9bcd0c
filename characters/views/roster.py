from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.ledger.counters import counters_of
from characters.ledger.fields import Extra, extras_shown, fields_of
from characters.ledger.filters import RosterFilter
from characters.models import Application, Character
from characters.sheets.reading import Sheets
from characters.systems.values import Figure, Standing
from forums.accounts.access import is_gm, public_forum
from forums.http import HtmxRequest
from forums.limits import MAX_NAME
from forums.text import one_line

CHARACTERS_A_PAGE = 36
EXTRAS_A_CARD = 6


@dataclass(frozen=True)
class Row:
    name: str
    url: str
    portrait_url: str
    player_name: str
    is_npc: bool
    hidden: bool
    archived: bool
    tagline: str
    standing: Standing
    stats: list[Figure]
    extras: list[Extra]


@require_safe
def roster(request: HtmxRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    for_gm = is_gm(request, forum)
    query = one_line(request.GET.get("q", ""))[:MAX_NAME]
    in_archive = "archive" in request.GET
    everyone = Character.objects.filter(forum=forum)
    if not for_gm:
        everyone = everyone.public()
    # A search from the roster looks in the archive too, and lists those found there last.
    shelf = everyone if query and not in_archive else everyone.filter(archived=in_archive)
    filters = RosterFilter(fields_of(forum, for_gm=for_gm), request.GET)
    found = filters.ordered(filters.searched(filters.narrowed(shelf), query))
    found = found.defer("notes", "description")
    page = Paginator(found.prefetch_related("entries"), CHARACTERS_A_PAGE).get_page(
        request.GET.get("page")
    )
    sheets = Sheets(forum)
    context = {
        "forum": forum,
        "is_gm": for_gm,
        "query": query,
        "in_archive": in_archive,
        "page": page,
        "rows": [_row(sheets, character, filters) for character in page],
        "filters": filters,
        "can_give": for_gm and bool(counters_of(forum)),
    }
    if request.htmx:
        return render(request, "characters/roster.html#found", context)
    context["has_archive"] = everyone.filter(archived=True).exists()
    if for_gm:
        # So it is after an upgrade or a table's import, and nothing else would tell of cases.
        context["lacks_genders"] = forum.language == "ru" and not any(it.gender for it in page)
        steps = (step for step in sheets.system.growth if step.is_offered(sheets.rules))
        context["growth"] = [(step.key, step.whole_forum) for step in steps if step.whole_forum]
        context["waiting"] = forum.application_set.filter(status=Application.Status.WAITING).count()
    return render(request, "characters/roster.html", context)


def _row(sheets: Sheets, character: Character, filters: RosterFilter) -> Row:
    # The counter that the roster is ordered by is always among those shown.
    fields = sorted(filters.fields, key=lambda field: field.key != filters.order)
    sheet_data, system = sheets.read(character), sheets.system
    return Row(
        name=character.name,
        url=character.get_absolute_url(),
        portrait_url=character.portrait_url,
        player_name=character.player_name,
        is_npc=character.is_npc,
        hidden=character.hidden,
        archived=character.archived,
        tagline=system.tagline(sheet_data),
        standing=system.standing(sheet_data),
        stats=[figure for figure in system.figures(sheet_data) if figure.group == "stat"],
        extras=extras_shown(fields, character.extras)[:EXTRAS_A_CARD],
    )
