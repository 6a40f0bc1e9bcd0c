"""A character's page, history, portrait and card."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from characters.card import card_of, card_png
from characters.history import changes_by_time
from characters.models import Change, Character, Persona
from characters.portraits import picture_bytes
from characters.posts import sheet_post, signature
from characters.sheets import Sheets
from characters.views.access import visible_character
from forums.http import absolute_url

RECENT_CHANGES = 5
CHANGES_A_PAGE = 50


@require_safe
def detail(request: HttpRequest, character_id: str) -> HttpResponse:
    character, is_gm = visible_character(request, character_id)
    sheets = Sheets(character.forum)
    dossier = sheets.read(character)
    stored = list(_stored_changes(character, is_gm)[: RECENT_CHANGES + 1])
    changes = [*reversed(changes_by_time(sheets, character, dossier)), *stored]
    url = absolute_url(request, request.path)
    card_path = reverse("characters:card", args=[character_id])
    card_url = absolute_url(request, card_path)
    context: dict[str, Any] = {
        "forum": character.forum,
        "is_gm": is_gm,
        "character": character,
        "summary": sheets.summary(dossier),
        "changes": changes[:RECENT_CHANGES],
        "has_older_changes": len(changes) > RECENT_CHANGES,
        "parts": sheet_post(sheets, character, dossier, url),
        "card_path": card_path,
        "card_url": card_url,
        "signature": signature(character.forum, url, card_url),
    }
    if is_gm:
        steps = sheets.system.growth
        context["growth"] = [(step.key, step.title) for step in steps if step.suits(dossier)]
        context["kinds"] = sheets.system.kinds
    return render(request, "characters/detail.html", context)


@require_safe
def history(request: HttpRequest, character_id: str) -> HttpResponse:
    character, is_gm = visible_character(request, character_id)
    sheets = Sheets(character.forum)
    stored = _stored_changes(character, is_gm)
    page = Paginator(stored, CHANGES_A_PAGE).get_page(request.GET.get("page"))
    due = [] if page.has_previous() else changes_by_time(sheets, character, sheets.read(character))
    context = {
        "forum": character.forum,
        "is_gm": is_gm,
        "character": character,
        "changes": [*reversed(due), *page],
        "page": page,
    }
    return render(request, "characters/history.html", context)


def _stored_changes(character: Character, is_gm: bool) -> QuerySet[Change]:
    return character.history.all() if is_gm else character.history.filter(private=False)


@require_safe
def portrait(request: HttpRequest, character_id: str, stamp: str) -> HttpResponse:
    character, _is_gm = visible_character(request, character_id)
    response = portrait_response(character)
    # An address from before a new portrait still answers, but not for good.
    lasting = stamp == character.portrait_stamp
    response["Cache-Control"] = "private, max-age=31536000, immutable" if lasting else "no-cache"
    return response


def portrait_response(persona: Persona) -> HttpResponse:
    picture = picture_bytes(persona.portrait.name)
    if not picture:
        raise Http404
    return HttpResponse(picture, content_type="image/webp")


@require_safe
def card(request: HttpRequest, character_id: str) -> HttpResponse:
    public = Character.objects.public().select_related("forum")
    content = card_of(get_object_or_404(public, public_id=character_id))
    unchanged = get_conditional_response(request, etag=content.etag)
    response = unchanged or HttpResponse(card_png(content), content_type="image/png")
    response["ETag"] = content.etag
    response["Cache-Control"] = "public, no-cache"
    return response
