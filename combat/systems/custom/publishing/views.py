"""The list of versions, one version with its post, and the page that publishes the next."""

import json
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from combat.systems.custom.describing.changes import announcement, changes_between
from combat.systems.custom.editor.drafts import system_draft_exists
from combat.systems.custom.publishing.files import (
    UploadForm,
    messages_of,
    read_system,
    system_download,
)
from combat.systems.custom.publishing.proposals import Proposal
from combat.systems.custom.publishing.services import system_publish
from combat.systems.custom.rules.reading import ruleset_of
from forums.accounts.access import managed_forum
from forums.errors import Refusal, Stale
from forums.http import SignedInRequest, absolute_url
from forums.markup.posts import Published, publish
from forums.models import Forum, SystemVersion
from forums.records import Json
from forums.saving import saving_slowly
from forums.services.system_versions import rules_changed_meanwhile

VERSIONS_A_PAGE = 20


def _of_own_system(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The view gets the forum. One that plays a built-in system is led to its rules."""

    @wraps(view)
    def with_forum(request: SignedInRequest, forum_id: str, **rest: Any) -> HttpResponse:
        forum = managed_forum(request, forum_id)
        if not forum.has_defined_system:
            return redirect("forums:rules", forum_id)
        return view(request, forum, **rest)

    return login_required(with_forum)


@require_safe
@_of_own_system
def versions(request: SignedInRequest, forum: Forum) -> HttpResponse:
    return _versions_page(request, forum)


def _versions_page(
    request: SignedInRequest, forum: Forum, file_faults: Sequence[object] = ()
) -> HttpResponse:
    pages = Paginator(forum.system_versions.all(), VERSIONS_A_PAGE)
    context = {
        "forum": forum,
        "is_gm": True,
        "page": pages.get_page(request.GET.get("page")),
        "has_draft": system_draft_exists(forum),
        "file_faults": file_faults,
        "form": UploadForm(),
    }
    return render(request, "systems/publishing/versions.html", context)


@require_safe
@_of_own_system
def version(request: SignedInRequest, forum: Forum, number: int) -> HttpResponse:
    shown = _version(forum, str(number))
    context: dict[str, Any] = {"forum": forum, "is_gm": True, "version": shown}
    if number > 1:
        context["parts"] = _announcement(request, forum, shown)
    return render(request, "systems/publishing/version.html", context)


def _announcement(
    request: SignedInRequest, forum: Forum, version: SystemVersion
) -> tuple[Published, ...]:
    previous = forum.system_versions.get(number=version.number - 1)
    url = absolute_url(request, reverse("forums:rules", args=[forum.public_id]))
    with translation.override(forum.language):
        changes = changes_between(ruleset_of(previous.definition), ruleset_of(version.definition))
        return publish(announcement(changes, version=version.number, url=url), forum.style)


@require_safe
@_of_own_system
def download(request: SignedInRequest, forum: Forum, number: int) -> HttpResponse:
    return system_download(_version(forum, str(number)))


@require_http_methods(["GET", "POST"])
@_of_own_system
def publishing(request: SignedInRequest, forum: Forum) -> HttpResponse:
    if "upload" in request.POST:
        form = UploadForm(request.POST, request.FILES)
        if not form.is_valid():
            return _versions_page(request, forum, form.errors["file"])
        return _publishing_page(request, _of_file(forum, form.cleaned_data["file"]))
    try:
        proposal = _proposal(request, forum)
    except Refusal as refusal:
        return _versions_page(request, forum, messages_of(refusal))
    if request.method == "GET" or proposal.faults:
        return _publishing_page(request, proposal)
    try:
        with saving_slowly(request) as save:
            is_first, number = proposal.is_first, _publish(request, proposal).number
            if is_first:
                news = _(
                    "The rules are in force. A post with all of them is at the foot of the page."
                )
                return save.done("forums:rules", forum.public_id, say=news)
            news = _("Version %(number)s is published.") % {"number": number}
            return save.done("systems:version", forum.public_id, number, say=news)
    except Refusal as refusal:
        forum.refresh_from_db()
        return _publishing_page(request, _proposal(request, forum), refusal=str(refusal))


def _publish(request: SignedInRequest, proposal: Proposal) -> SystemVersion:
    """Only what was on the page is published, and only over the version that it was set against."""
    forum = proposal.forum
    if request.POST.get("after") != str(forum.system_version):
        raise rules_changed_meanwhile()
    if request.POST.get("digest") != proposal.digest:
        raise Stale(_("The draft has changed since the page was opened. Look it over again."))
    return system_publish(
        forum=forum, definition=proposal.definition, user=request.user, after=forum.system_version
    )


def _proposal(request: SignedInRequest, forum: Forum) -> Proposal:
    asked = request.POST if request.method == "POST" else request.GET
    if "definition" in request.POST:
        return _of_file(forum, read_system(request.POST["definition"].encode()))
    if "restore" in asked:
        return Proposal.of_version(forum, _version(forum, asked.get("restore", "")))
    return Proposal.of_draft(forum)


def _of_file(forum: Forum, definition: Json) -> Proposal:
    """The page carries the file's text, so nothing is stored until it is published."""
    text = json.dumps(definition, ensure_ascii=False, separators=(",", ":"))
    return Proposal(forum, definition, _("From a file"), {"definition": text})


def _publishing_page(
    request: SignedInRequest, proposal: Proposal, refusal: str = ""
) -> HttpResponse:
    context = {"forum": proposal.forum, "is_gm": True, "proposal": proposal, "refusal": refusal}
    return render(request, "systems/publishing/publish.html", context)


def _version(forum: Forum, number: str) -> SystemVersion:
    if not (number.isascii() and number.isdecimal() and len(number) < 10):
        raise Http404
    return get_object_or_404(forum.system_versions, number=number)
