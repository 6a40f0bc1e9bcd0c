"""The public log of checks, and a GM's way of taking an attempt back."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe

from characters.ledger.grants import stopped_short
from characters.systems.fields import LineField
from combat.checks.display import entries_of, shown_entries
from combat.checks.listing import checks_of
from combat.checks.posts import entry_post
from combat.checks.services import attempts_take_back
from combat.models import Attempt, CheckEntry
from forums.accounts.access import is_gm, managed_forum, public_forum
from forums.http import SignedInRequest, absolute_url, posted
from forums.limits import MAX_REMARK
from forums.saving import saving
from forums.text import one_line

ENTRIES_A_PAGE = 20


class TakeBackForm(forms.Form):
    attempts = forms.ModelMultipleChoiceField(
        Attempt.objects.none(),
        label=gettext_lazy("Whose attempts"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": gettext_lazy("Choose at least one character.")},
    )
    reason = LineField(
        label=gettext_lazy("Reason"),
        max_length=MAX_REMARK,
        help_text=gettext_lazy("Everyone can read it in the log."),
    )

    def __init__(self, data: Any, *, entry: CheckEntry) -> None:
        super().__init__(data)
        attempts = Attempt.objects.filter(entry=entry)
        field: Any = self.fields["attempts"]
        # An old page may name one that another GM has taken back, which is no mistake.
        field.queryset = attempts if self.is_bound else attempts.standing()
        self.initial["attempts"] = attempts if attempts.count() == 1 else ()


@require_safe
def checks(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = public_forum(forum_id)
    for_gm, entries = is_gm(request, forum), entries_of(forum)
    known = forum.character_set.all() if for_gm else forum.character_set.filter(hidden=False)
    if character := known.filter(public_id=one_line(request.GET.get("of", ""))).first():
        entries = entries.filter(attempts__character=character)
    page = Paginator(entries, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "forum": forum,
        "is_gm": for_gm,
        "checks": [each for each in checks_of(forum) if for_gm or each.open_to_players],
        "character": character,
        "page": page,
        "entries": shown_entries(forum, page, for_gm=for_gm),
    }
    return render(request, "checks/list.html", context)


@require_safe
def entry(request: HttpRequest, forum_id: str, number: int) -> HttpResponse:
    forum = public_forum(forum_id)
    found, for_gm = get_object_or_404(entries_of(forum), number=number), is_gm(request, forum)
    [shown] = shown_entries(forum, [found], for_gm=for_gm)
    context = {"forum": forum, "is_gm": for_gm, "shown": shown}
    if for_gm:
        context["parts"] = entry_post(found, absolute_url(request, found.get_absolute_url()))
        context["check"] = next((it for it in checks_of(forum) if it.key == found.check_key), None)
        again = (each.character for each in found.attempts.all())
        context["again"] = urlencode([("who", each.public_id) for each in again if each])
    return render(request, "checks/entry.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def take_back(request: SignedInRequest, forum_id: str, number: int) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    found = get_object_or_404(forum.check_entries, number=number)
    form = TakeBackForm(posted(request), entry=found)
    with saving(request, forum) as save:
        if save.may_go_on and form.is_valid():
            author = request.user.get_username()
            attempts_take_back(entry=found, author=author, **form.cleaned_data)
            return save.done(found, say=_("It is taken back. The post now says so."))
    grants = forum.grants.filter(number__in=found.attempts.values("grant"))
    context = {
        "forum": forum,
        "is_gm": True,
        "entry": found,
        "form": form,
        "stopped_short": stopped_short(forum, grants),
    }
    return render(request, "checks/take_back.html", context)
