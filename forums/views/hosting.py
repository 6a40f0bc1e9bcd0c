"""The host's pages: what each forum and account uses, and what they may."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from forums.accounts.access import require_host
from forums.errors import Refusal
from forums.forms.hosting import QuotaForm, ServerForm
from forums.http import SignedInRequest
from forums.models import Forum, Membership, ServerSettings, User
from forums.quotas.quota import FOR_ACCOUNTS, FOR_TRIALS, usual_quota_of
from forums.saving import saving
from forums.services import hosting
from forums.text import one_line, search_key

ROWS_A_PAGE = 30
LINKED = {"f": "public_id", "c": "character_set__public_id", "fights": "encounters__public_id"}
LINK = re.compile(rf"/({'|'.join(LINKED)})/(\w+)")
REAL = Q(private=False)
SHOWN = {
    "": (gettext_lazy("Newest first"), REAL, "-pk"),
    "largest": (gettext_lazy("Largest first"), Q(), "-stored_bytes"),
    "waiting": (
        gettext_lazy("Want to be listed"),
        REAL & Q(listed=True, approved=False, suspension=""),
        "-pk",
    ),
    "suspended": (pgettext_lazy("forums", "Suspended"), ~Q(suspension=""), "-pk"),
    "trials": (gettext_lazy("Trials"), ~REAL, "-pk"),
}
DECISIONS: dict[str, tuple[Callable[..., None], Any]] = {
    "list": (partial(hosting.forum_approve, approved=True), gettext_lazy("Listed: %(name)s.")),
    "unlist": (partial(hosting.forum_approve, approved=False), gettext_lazy("Unlisted: %(name)s.")),
    "suspend": (hosting.forum_suspend, gettext_lazy("Suspended: %(name)s.")),
    "restore": (hosting.forum_restore, gettext_lazy("Restored: %(name)s.")),
}


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def forums(request: SignedInRequest) -> HttpResponse:
    require_host(request)
    if request.method == "POST":
        return _decide_on_forum(request)
    shown = request.GET.get("show", "")
    _label, wanted, order = SHOWN.get(shown, SHOWN[""])
    kept = Forum.objects.filter(staging=None)
    found = _linked_to(request) or _matching(
        request, kept.filter(wanted).order_by(order, "-pk"), "name"
    )
    page = Paginator(found, ROWS_A_PAGE).get_page(request.GET.get("page"))
    totals = kept.aggregate(
        forums=Count("pk", filter=REAL),
        trials=Count("pk", filter=~REAL),
        waiting=Count("pk", filter=SHOWN["waiting"][1]),
        size=Sum("stored_bytes", default=0),
    )
    context = {
        "page": page,
        "forums": _with_figures(list(page)),
        "totals": totals,
        "choices": {key: label for key, (label, *_query) in SHOWN.items()},
        "shown": shown,
    }
    return render(request, "hosting/forums.html", context)


@require_safe
@login_required
@never_cache
def accounts(request: SignedInRequest) -> HttpResponse:
    require_host(request)
    found = _matching(request, User.objects.filter(trial_ends=None).order_by("-pk"), "username")
    page = Paginator(found, ROWS_A_PAGE).get_page(request.GET.get("page"))
    owns = Q(memberships__is_owner=True)
    people = User.objects.filter(pk__in=list(page)).annotate(
        forums=Count("memberships", filter=owns),
        size=Sum("memberships__forum__stored_bytes", filter=owns, default=0),
    )
    return render(
        request, "hosting/accounts.html", {"page": page, "people": people.order_by("-pk")}
    )


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def account(request: SignedInRequest, number: int) -> HttpResponse:
    require_host(request)
    person = get_object_or_404(User, pk=number)
    if request.method == "POST" and request.POST.keys() & DECISIONS:
        return _decide_on_forum(request)
    if "suspend_account" in request.POST:
        return _decide(request, person, partial(hosting.user_suspend, user=person), "suspend")
    if "restore_account" in request.POST:
        return _decide(request, person, partial(hosting.user_restore, user=person), "restore")
    with saving(request, person) as save:
        quota_form = partial(QuotaForm, usual_quota_of(person), person.quota, prefix="own")
        merge = save.merge(quota_form())
        form = quota_form(merge.data)
        if save.may_go_on and form.is_valid():
            person.quota = form.chosen()
            person.save(update_fields=["quota"])
            hosting.quotas_changed(user=person)
            return save.done(request.path, say=_("The quotas are saved."))
    owned = Forum.objects.owned_by(person).order_by("-pk").values_list("pk", flat=True)
    context = {"person": person, "forums": _with_figures(list(owned)), "form": form, "merge": merge}
    return render(request, "hosting/account.html", context)


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def quotas(request: SignedInRequest) -> HttpResponse:
    require_host(request)
    with saving(request, request.user) as save:
        server = ServerSettings.current()
        for_accounts = partial(QuotaForm, FOR_ACCOUNTS, server.account_quota, prefix="account")
        for_trials = partial(QuotaForm, FOR_TRIALS, server.trial_quota, prefix="trial")
        merge = save.merge(ServerForm(instance=server), for_accounts(), for_trials())
        form = ServerForm(merge.data, instance=server)
        account_form, trial_form = for_accounts(merge.data), for_trials(merge.data)
        if save.may_go_on and form.is_valid() and account_form.is_valid() and trial_form.is_valid():
            server.account_quota, server.trial_quota = account_form.chosen(), trial_form.chosen()
            server.save()
            hosting.quotas_changed()
            return save.done(request.path, say=_("The quotas are saved."))
    context = {
        "form": form,
        "account_form": account_form,
        "trial_form": trial_form,
        "merge": merge,
        "open_sign_up": settings.OPEN_SIGN_UP,
    }
    return render(request, "hosting/quotas.html", context)


def _decide_on_forum(request: SignedInRequest) -> HttpResponse:
    for word in request.POST.keys() & DECISIONS:
        forum = get_object_or_404(Forum, public_id=one_line(request.POST[word]), staging=None)
        return _decide(request, forum, partial(DECISIONS[word][0], forum=forum), word)
    raise Http404


def _decide(
    request: SignedInRequest, subject: Forum | User, act: Callable[[], None], word: str
) -> HttpResponse:
    try:
        with saving(request, subject) as save:
            act()
            return save.done(request.get_full_path(), say=DECISIONS[word][1] % {"name": subject})
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.get_full_path())


def _matching(request: SignedInRequest, rows: QuerySet[Any], field: str) -> Any:
    """Their keys. Searched here, because SQLite folds the case of Latin letters only."""
    if query := search_key(request.GET.get("q", "")):
        return [key for key, name in rows.values_list("pk", field) if query in search_key(name)]
    return rows.values_list("pk", flat=True)


def _linked_to(request: SignedInRequest) -> list[int]:
    """A complaint comes with a link to a forum, a character or a fight."""
    if not (link := LINK.search(request.GET.get("q", ""))):
        return []
    return list(Forum.objects.filter(**{LINKED[link[1]]: link[2]}).values_list("pk", flat=True))


def _with_figures(keys: list[int]) -> list[Forum]:
    def figure(of: Any) -> Subquery:
        one = Forum.objects.filter(pk=OuterRef("pk"))
        return Subquery(one.annotate(figure=of).values("figure"))

    owner = Membership.objects.filter(forum=OuterRef("pk"), is_owner=True)
    found = Forum.objects.filter(pk__in=keys).annotate(
        character_count=figure(Count("character_set")),
        fight_count=figure(Count("encounters")),
        last_move=figure(Max("encounters__moved_at")),
        owner_number=Subquery(owner.values("user")),
        owner_name=Subquery(owner.values("user__username")),
    )
    return sorted(found, key=lambda forum: keys.index(forum.pk))
