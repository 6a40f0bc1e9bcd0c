"""The public page of a forum's rules."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from forums.accounts.access import is_gm, public_forum
from forums.http import absolute_url
from forums.markup.preview import preview
from forums.markup.prose import mended
from forums.rules_post import has_rulings, house_rules_of, rules_post


@require_safe
def rules(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    chapters = forum.rulebook.chapters_under(forum.rules)
    context = {
        "forum": forum,
        "is_gm": is_gm(request, forum),
        "own_text": preview(mended(forum.rules_text, forum.style).source, forum.style),
        "chapters": chapters,
        "has_rulings": has_rulings(chapters),
        "settings": house_rules_of(forum),
        "parts": rules_post(forum, absolute_url(request, request.path)),
    }
    return render(request, "forums/rules.html", context)
