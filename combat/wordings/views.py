from itertools import chain, islice, repeat
from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from combat.narration.forum_wordings import MAX_WORDINGS
from combat.wordings.forms import WordingsForm, lines_of
from combat.wordings.keys import key_rows
from combat.wordings.outcomes import ForumOutcome, Sample, outcomes_of
from combat.wordings.services import wordings_set
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.models import Forum
from forums.saving import saving


class Box(NamedTuple):
    text: str
    samples: list[Sample]


@require_safe
@login_required
def outcomes(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    context = {"forum": forum, "is_gm": True, "entries": outcomes_of(forum)}
    return render(request, "combat/wordings/outcomes.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def outcome(request: SignedInRequest, forum_id: str, outcome: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if request.htmx:
        typed = request.POST.getlist("wordings")[:MAX_WORDINGS]
        live = {"forum": forum, "boxes": _boxes(_entry(forum, outcome), typed)}
        return render(request, "combat/wordings/_live.html", live)

    with saving(request, forum) as save:
        entry = _entry(forum, outcome)
        merge = save.merge(WordingsForm(None, entry))
        form = WordingsForm(merge.data, entry)
        if form.is_valid() and save.may_go_on:
            try:
                wordings_set(forum=forum, entry=entry, wordings=form.lines)
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                page = reverse("combat:wordings", args=[forum_id])
                return save.done(page, say=_("Saved. Rounds already played stay as they are."))

    is_restored = request.POST.get("preview") == "stock"
    context = {
        "forum": forum,
        "is_gm": True,
        "entry": entry,
        "form": form,
        "merge": merge,
        "is_restored": is_restored,
        "boxes": _boxes(entry, [*entry.outcome.wordings] if is_restored else form.lines),
        "key_rows": key_rows(entry),
    }
    return render(request, "combat/wordings/outcome.html", context)


def _entry(forum: Forum, slug: str) -> ForumOutcome:
    for entry in outcomes_of(forum):
        if entry.slug == slug:
            return entry
    raise Http404


def _boxes(entry: ForumOutcome, texts: list[str]) -> list[Box]:
    """All that there may be. The style sheet shows only the first of the empty ones."""
    if len(texts) > MAX_WORDINGS:
        texts = [*texts[: MAX_WORDINGS - 1], "\n".join(texts[MAX_WORDINGS - 1 :])]
    return [
        Box(text, [entry.sample(line) for line in lines_of([text])[:MAX_WORDINGS]])
        for text in islice(chain(texts, repeat("")), MAX_WORDINGS)
    ]
