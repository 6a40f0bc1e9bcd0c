"""The forum's catalogue and bestiary."""

import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from characters.catalogue.services import (
    beast_save,
    entry_delete,
    entry_give,
    entry_impacts,
    entry_save,
)
from characters.models import Application, Beast, Character, Entry
from characters.public.catalogue import secret_entries
from characters.sheets.forms import BeastForm, ReasonForm
from characters.sheets.reading import Sheets
from characters.systems.kinds import EntryForm
from characters.systems.moves import MoveForm
from characters.views.access import managed
from characters.views.live import merged_form, sheet_page
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest
from forums.models import Forum
from forums.saving import saving
from forums.saving.merging import Source
from forums.text import one_line


@require_safe
@login_required
def catalogue(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    sheets = Sheets(forum)
    beasts = forum.beast_set.prefetch_related("entries")
    context = {
        "forum": forum,
        "is_gm": True,
        "shelves": sheets.shelves(forum.entry_set.all()),
        "secrets": set(secret_entries(forum).values_list("pk", flat=True)),
        "beasts": [(beast, sheets.summary(sheets.read(beast))) for beast in beasts],
    }
    return render(request, "characters/catalogue.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def entry_new(request: SignedInRequest, forum_id: str, kind: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    sheets = Sheets(forum)
    if kind not in sheets.kinds:
        raise Http404
    wanted_by = one_line(request.GET.get("for", ""))
    holder = (
        forum.character_set.filter(public_id=wanted_by).first()
        or forum.application_set.filter(public_id=wanted_by).first()
    )
    entry = Entry(forum=forum, kind=kind)
    if holder:
        entry.name = sheets.kinds[kind].wanted_name(sheets.read(holder))
    return _entry_page(request, entry, holder)


@require_http_methods(["GET", "POST"])
@login_required
def entry_edit(request: SignedInRequest, entry_id: str) -> HttpResponse:
    return _entry_page(request, managed(request, Entry, entry_id))


def _entry_page(
    request: SignedInRequest, entry: Entry, holder: Character | Application | None = None
) -> HttpResponse:
    kind = Sheets(entry.forum).kinds[entry.kind]
    with saving(request, entry.forum, entry, *filter(None, [holder])) as save:
        initial = {"version": entry.version} if entry.pk else None
        stored = [*_sources(kind.form(kind=kind, entry=entry)), ReasonForm(initial=initial)]
        merge = save.merge(*stored, as_typed=not entry.pk)
        form = kind.form(merge.data, kind=kind, entry=entry)
        why = ReasonForm(merge.data, initial=initial)
        edited = _edited(entry, form) if form.is_valid() else entry
        if save.may_go_on and form.is_valid() and why.is_valid():
            try:
                entry_save(entry=entry, edited=edited, user=request.user, **why.cleaned_data)
                if holder:
                    entry_give(entry=edited, holder=holder, user=request.user)
            except Refusal as refusal:
                why.refuse(refusal, version=entry.version)
            else:
                page = holder or _shelf_url(entry.forum, entry.kind)
                return save.done(page, say=_("Saved: %(name)s.") % {"name": edited.name})
    context = {
        "forum": entry.forum,
        "is_gm": True,
        "kind": kind,
        "entry": entry,
        "holder": holder,
        "form": form,
        "why": why,
        "merge": merge,
        "numbers": kind.describe(edited) if edited.name else [],
        "problems": form.problems(),
        "impacts": sorted(entry_impacts(entry, edited), key=lambda impact: not impact.problems),
    }
    live = request.htmx and "preview" in request.POST
    return render(request, "characters/entry.html" + ("#live" if live else ""), context)


def _sources(form: EntryForm) -> list[Source]:
    return [form, (_("Effects"), form.effects)] if isinstance(form, MoveForm) else [form]


def _edited(entry: Entry, form: EntryForm) -> Entry:
    edited = copy.copy(entry)
    edited.name, edited.description = form.cleaned_data["name"], form.cleaned_data["description"]
    edited.numbers, edited.common = form.numbers(), form.cleaned_data.get("common", False)
    return edited


def _shelf_url(forum: Forum, shelf: str) -> str:
    return reverse("characters:catalogue", args=[forum.public_id], fragment=shelf)


@require_POST
@login_required
def entry_remove(request: SignedInRequest, entry_id: str) -> HttpResponse:
    entry = managed(request, Entry, entry_id)
    try:
        with saving(request, entry.forum, entry) as save:
            entry_delete(entry=entry, user=request.user)
            news = _("Deleted: %(name)s.") % {"name": entry.name}
            return save.done("characters:catalogue", entry.forum.public_id, say=news)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("characters:entry", entry_id)


@require_http_methods(["GET", "POST"])
@login_required
def beast_new(request: SignedInRequest, forum_id: str) -> HttpResponse:
    return _beast_page(request, Beast(forum=managed_forum(request, forum_id)))


@require_http_methods(["GET", "POST"])
@login_required
def beast_edit(request: SignedInRequest, beast_id: str) -> HttpResponse:
    return _beast_page(request, managed(request, Beast, beast_id))


def _beast_page(request: SignedInRequest, beast: Beast) -> HttpResponse:
    with saving(request, beast.forum, beast) as save:
        form = merged_form(save, BeastForm, beast)
        if save.may_go_on and form.is_valid():
            details, version = form.details(), form.cleaned_data["version"]
            try:
                beast_save(
                    beast=beast, details=details, sheet_data=form.sheet_data, version=version
                )
            except Refusal as refusal:
                form.refuse(refusal, version=beast.version)
            else:
                news = _("Saved: %(name)s.") % {"name": beast.name}
                return save.done(_shelf_url(beast.forum, "bestiary"), say=news)
    return sheet_page(request, "characters/beast.html", form, is_gm=True, beast=beast)


@require_POST
@login_required
def beast_remove(request: SignedInRequest, beast_id: str) -> HttpResponse:
    beast = managed(request, Beast, beast_id)
    with saving(request, beast.forum, beast) as save:
        beast.delete()
        news = _("Deleted: %(name)s.") % {"name": beast.name}
        return save.done("characters:catalogue", beast.forum.public_id, say=news)
