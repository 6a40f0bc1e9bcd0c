"""Looking things up on behalf of a request. What it may not see does not exist."""

from typing import TypeVar

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from characters.ledger.fields import fields_of
from characters.models import Character, Named
from forums.accounts.access import is_gm
from forums.database.prepared import prepared

N = TypeVar("N", bound=Named)


def managed(request: HttpRequest, model: type[N], public_id: str) -> N:
    found = get_object_or_404(model._default_manager.select_related("forum"), public_id=public_id)
    if not is_gm(request, found.forum):
        raise Http404
    return found


def visible_character(request: HttpRequest, character_id: str) -> tuple[Character, bool]:
    """The character, without its secrets unless a GM is asking, and whether one is."""
    if not (found := _characters(character_id)):
        raise Http404
    [character] = found
    if is_gm(request, character.forum):
        return character, True
    if character.hidden:
        raise Http404
    seen = {field.key for field in fields_of(character.forum, for_gm=False)}
    character.extras = {key: value for key, value in character.extras.items() if key in seen}
    character.notes = ""
    return character, False


@prepared
def _characters(public_id: str) -> QuerySet[Character]:
    return Character.objects.select_related("forum").filter(public_id=public_id)
