"""Atom feeds of resolved rounds, in the forum's language."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from combat.display.public import PublicFight
from combat.models import Round
from combat.models.encounters import load_casts
from combat.narration import phrases
from combat.views.lookup import public_encounter
from forums.accounts.access import public_forum
from forums.http import absolute_url
from forums.models import Forum

ENTRIES = 20


@require_safe
def fight_feed(request: HttpRequest, fight_id: str) -> HttpResponse:
    encounter = public_encounter(fight_id)
    rounds = encounter.log.reverse()[:ENTRIES]
    return _feed(request, encounter.forum, encounter.title, encounter.get_absolute_url(), rounds)


@require_safe
def forum_feed(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    # The newest rounds are in the fights that moved last, and those are quick to find.
    recent = list(
        forum.encounters.filter(round_count__gt=0)
        .order_by("-moved_at")
        .values_list("pk", flat=True)[:ENTRIES]
    )
    rounds = Round.objects.filter(encounter__in=recent, superseded_by=None).order_by("-pk")
    page = reverse("combat:list", args=[forum_id])
    newest = list(rounds.prefetch_related("encounter")[:ENTRIES])
    load_casts({each.encounter for each in newest})
    return _feed(request, forum, forum.name, page, newest)


def _feed(
    request: HttpRequest, forum: Forum, title: str, page: str, rounds: Iterable[Round]
) -> HttpResponse:
    feed = Atom1Feed(
        title=_xml_safe(title),
        link=absolute_url(request, page),
        description="",
        language=forum.language,
        author_name=_xml_safe(forum.name),
        feed_url=absolute_url(request, request.path),
    )
    with translation.override(forum.language):
        for stored in rounds:
            entry = PublicFight(stored.encounter).entry(stored)
            told = entry.telling
            link = absolute_url(request, told.url)
            ending = phrases.plain(phrases.verdict(stored.after))
            lines = filter(None, [told.outcome, *told.asides, *told.sums, *told.replaced, ending])
            details = {"title": stored.encounter.title, "number": stored.number}
            feed.add_item(
                title=_xml_safe(_("%(title)s: round %(number)s") % details),
                link=link,
                description=_xml_safe(
                    format_html_join("", "<p>{}</p>", ((line,) for line in lines))
                ),
                # A corrected round is news again.
                unique_id=f"{link}#{entry.fingerprint}",
                updateddate=stored.created_at,
            )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


def _xml_safe(text: str) -> str:
    return "".join(char for char in text if char >= " " and char not in "\ufffe\uffff")
