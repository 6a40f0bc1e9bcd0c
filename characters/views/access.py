"""Looking things up on behalf of a request. What it may not see does not exist."""

from typing import TypeVar

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from characters.models import Character, Named
from forums.accounts.access import is_gm

N = TypeVar("N", bound=Named)


def managed(request: HttpRequest, model: type[N], public_id: str) -> N:
    found = get_object_or_404(model._default_manager.select_related("forum"), public_id=public_id)
    if not is_gm(request, found.forum):
        raise Http404
    return found


def visible_character(request: HttpRequest, character_id: str) -> tuple[Character, bool]:
    """The character, without its notes unless a GM is asking, and whether one is."""
    character = get_object_or_404(Character.objects.select_related("forum"), public_id=character_id)
    if is_gm(request, character.forum):
        return character, True
    if character.hidden:
        raise Http404
    character.notes = ""
    return character, False
