from collections.abc import Iterable
from typing import Any

from django import template
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Character
from combat.display.synonyms import unknown_names
from combat.models import Participant
from combat.models.selectors import uncounted_fights, with_tally
from forums.database.prepared import prepared
from forums.markup import literal
from forums.markup.lists import listed_text
from forums.models import Forum

register = template.Library()

LATEST = 20


@register.inclusion_tag("combat/parts/record.html")
def fight_record(character: Character, forum: Forum) -> dict[str, Any]:
    fights, uncounted = _latest_fights(character.pk), uncounted_fights(forum)
    if len(fights) < LATEST:
        results = [fight.result for fight in fights if fight.encounter not in uncounted]
        tally = {result: results.count(result) for result in ("won", "lost", "drawn")}
    else:
        tally = with_tally(Character.objects.filter(pk=character.pk), without=uncounted).values(
            "won", "lost", "drawn"
        )[0]
    return {"fights": fights, "tally": tally, "uncounted": sorted(uncounted)}


@register.inclusion_tag("combat/parts/unknown_names.html")
def synonym_warnings(forum: Forum) -> dict[str, Any]:
    return {"unknown": unknown_names(forum)}


@prepared
def _latest_fights(character: int) -> QuerySet[Participant, Any]:
    fields = ("result", "encounter", "encounter__public_id", "encounter__title")
    fought = Participant.objects.filter(character=character).order_by("-pk")
    return fought.values_list(*fields, named=True)[:LATEST]


@register.filter
def character_names(participants: Iterable[Participant]) -> str:
    return listed_text(
        dict.fromkeys(each.character.name for each in participants if each.character)
    )


@register.simple_tag
def link_message(forum: Forum, character: Character, link: str) -> str:
    """What the GM sends with a player's link, in the forum's language."""
    with translation.override(forum.language):
        words = _(
            "Hello! Here is your private link for fights. Your character: %(name)s.\n%(link)s\n"
            "Open it when it is your move, and choose what to do. You need no account, and the "
            "dice can be rolled for you. Write your post in the thread as usual.\n"
            "It serves for every fight. Keep it to yourself: whoever has it can move for you."
        )
    escaping = forum.style.escaping
    name = literal.defused(literal.user_text(character.name, escaping), escaping)
    return words % {"name": name, "link": link}
