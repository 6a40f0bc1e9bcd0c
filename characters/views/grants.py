"""A GM gives and takes, looks through the journal, and reverses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from characters.ledger.counters import Counter, counters_of
from characters.ledger.fields import fields_of
from characters.ledger.filters import RosterFilter
from characters.ledger.forms import GiveForm, ReversalForm
from characters.ledger.grants import grant_make, grant_reverse, stopped_short
from characters.ledger.posts import grant_post
from characters.models import Character, Grant, GrantLine
from characters.systems.values import signed
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, posted
from forums.saving import saving
from forums.text import one_line

GRANTS_A_PAGE = 20


@require_http_methods(["GET", "POST"])
@login_required
def give(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    chosen = [one_line(public_id) for public_id in request.GET.getlist("to")]
    group = RosterFilter(fields_of(forum), request.GET)
    if group.picked:
        found = group.narrowed(Character.objects.filter(forum=forum).active())
        chosen += found.values_list("public_id", flat=True)
    form = GiveForm(posted(request), forum=forum, chosen=chosen)
    if form.is_valid():
        try:
            with saving(request, forum) as save:
                made = grant_make(
                    forum=forum,
                    amounts=form.amounts(),
                    cause=Grant.Cause.GM,
                    author=request.user.get_username(),
                    reason=form.cleaned_data["reason"],
                )
                if made:
                    return save.done("characters:grant", forum_id, made.number)
                form.add_error(None, _("That changed nothing."))
        except Refusal as refusal:
            form.add_error(None, _("Nobody's sheet has changed. %(cause)s") % {"cause": refusal})
    return render(
        request, "characters/ledger/give.html", {"forum": forum, "is_gm": True, "form": form}
    )


@require_safe
@login_required
def journal(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    character = forum.character_set.filter(public_id=one_line(request.GET.get("of", ""))).first()
    lines = _lines().filter(character=character) if character else _lines()
    grants = forum.grants.filter(pk__in=lines.filter(grant__forum=forum).values("grant"))
    grants = grants.prefetch_related(Prefetch("lines", lines))
    page = Paginator(grants, GRANTS_A_PAGE).get_page(request.GET.get("page"))
    counters = counters_of(forum, with_removed=True)
    context = {
        "forum": forum,
        "is_gm": True,
        "character": character,
        "page": page,
        "grants": [(each, _receivers(each.lines.all(), counters)) for each in page],
    }
    return render(request, "characters/ledger/journal.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def grant(request: SignedInRequest, forum_id: str, number: int) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    found = get_object_or_404(forum.grants, number=number)
    form = ReversalForm(posted(request))
    if form.is_valid():
        with saving(request, forum) as save:
            author = request.user.get_username()
            grant_reverse(grant=found, author=author, reason=form.cleaned_data["reason"])
            return save.done(request.path)
    counters, lines = counters_of(forum, with_removed=True), list(_lines().filter(grant=found))
    context = {
        "forum": forum,
        "is_gm": True,
        "grant": found,
        "receivers": _receivers(lines, counters),
        "debtors": sorted(
            {line.character.name for line in lines if _would_owe(found, line, counters)}
        ),
        "stopped_short": stopped_short(forum, [found]),
        "parts": grant_post(found),
        "form": form,
    }
    return render(request, "characters/ledger/grant.html", context)


def _lines() -> QuerySet[GrantLine]:
    unread = ("character__description", "character__notes", "character__build")
    return GrantLine.objects.select_related("character").defer(*unread)


def _receivers(
    lines: Iterable[GrantLine], counters: Mapping[str, Counter]
) -> list[tuple[str, list[Character]]]:
    """What was given, in words, and all who got just that."""
    amounts, alike = defaultdict(list), defaultdict(list)
    for line in lines:
        name = counters[line.counter].name if line.counter in counters else line.name
        amounts[line.character].append(f"{name} {signed(line.amount)}")
    for character, own in amounts.items():
        alike[", ".join(own)].append(character)
    return list(alike.items())


def _would_owe(grant: Grant, line: GrantLine, counters: Mapping[str, Counter]) -> bool:
    counter = counters.get(line.counter)
    if grant.reversed_at or not counter or counter.in_build or line.amount < 0:
        return False
    return bool(line.character.extras.get(counter.key, 0) - line.amount < counter.least)
