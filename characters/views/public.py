"""A character's page, history, portrait and card, and the catalogue as players see it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from characters.models import Application, Character, Persona
from characters.public.card import card_of, card_png
from characters.public.catalogue import public_beasts, public_entries
from characters.public.page import Profile, SheetPage
from characters.sheets.portraits import picture_bytes
from characters.sheets.reading import Sheets
from characters.views.access import visible_character
from forums.accounts import access
from forums.accounts.admission import admit, admits_itself
from forums.http import absolute_url
from forums.models import Forum


@admits_itself
@require_safe
def detail(request: HttpRequest, character_id: str) -> HttpResponse:
    character, is_gm = visible_character(request, character_id)
    admit(request, character.forum)
    sheet = SheetPage(character, is_gm, absolute_url(request, request.path))
    context = {
        "forum": character.forum,
        "is_gm": is_gm,
        "character": Profile.of(character, for_gm=is_gm),
        "sheet": sheet,
    }
    if is_gm:
        asked = Application.objects.filter(character=character).values_list("wishes", flat=True)
        context["wishes"] = asked.first()
    return render(request, "characters/detail.html", context)


@require_safe
def history(request: HttpRequest, character_id: str) -> HttpResponse:
    character, is_gm = visible_character(request, character_id)
    sheet = SheetPage(character, is_gm, absolute_url(request, character.get_absolute_url()))
    page = sheet.history(request.GET.get("page"))
    context = {
        "forum": character.forum,
        "is_gm": is_gm,
        "character": Profile.of(character, for_gm=is_gm),
        "changes": page.object_list,
        "page": page,
    }
    return render(request, "characters/history.html", context)


@require_safe
def browse(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = access.public_forum(forum_id)
    if not forum.catalogue_open:
        raise Http404
    sheets, beasts = Sheets(forum), public_beasts(forum).prefetch_related("entries")
    context = {
        "forum": forum,
        "is_gm": access.is_gm(request, forum),
        "shelves": [shelf for shelf in sheets.shelves(public_entries(forum)) if shelf.items],
        # Without their descriptions, which no fight shows and which may be the GM's notes.
        "beasts": [(beast.name, sheets.summary(sheets.read(beast))) for beast in beasts],
    }
    return render(request, "characters/browse.html", context)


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
    return _noindex_if_unlisted(HttpResponse(picture, content_type="image/webp"), persona.forum)


@require_safe
def card(request: HttpRequest, character_id: str) -> HttpResponse:
    public = Character.objects.public().select_related("forum")
    character = get_object_or_404(public, public_id=character_id)
    content = card_of(character)
    unchanged = get_conditional_response(request, etag=content.etag)
    response = unchanged or HttpResponse(card_png(content), content_type="image/png")
    response["ETag"] = content.etag
    response["Cache-Control"] = "public, no-cache"
    return _noindex_if_unlisted(response, character.forum)


def _noindex_if_unlisted(picture: HttpResponse, forum: Forum) -> HttpResponse:
    if not forum.is_on_front_page:
        picture["X-Robots-Tag"] = "noindex"
    return picture
