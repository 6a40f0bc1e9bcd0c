"""A GM makes, changes, grows and removes characters."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from characters.models import Character
from characters.sheets import services
from characters.sheets.forms import CharacterForm, ReasonForm
from characters.sheets.reading import Sheets
from characters.systems import sheet_system
from characters.systems.forms import GrowthForm
from characters.views.access import managed
from characters.views.live import merged_form, sheet_page, uploaded_portrait
from forums.accounts.access import managed_forum
from forums.accounts.admission import admit, admits_itself
from forums.errors import Refusal, Stale
from forums.http import SignedInRequest, posted
from forums.models import Forum
from forums.saving import saving, saving_slowly


@require_http_methods(["GET", "POST"])
@login_required
def new(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    portrait = uploaded_portrait(request)
    with saving(request, forum) as save:
        form = merged_form(save, CharacterForm, Character(forum=forum), portrait)
        if save.may_go_on and form.is_valid():
            try:
                character = services.character_create(
                    forum=forum,
                    details=form.details(),
                    sheet_data=form.sheet_data,
                    user=request.user,
                )
            except Refusal as refusal:
                form.refuse(refusal, version=0)
            else:
                page = request.path if "another" in request.POST else character
                return save.done(page, say=_("Saved: %(name)s.") % {"name": character.name})
    return sheet_page(request, "characters/edit.html", form, is_gm=True)


@admits_itself
@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, character_id: str) -> HttpResponse:
    character = managed(request, Character, character_id)
    drops_portrait = character.portrait and "remove_portrait" in request.POST and not request.FILES
    admit(request, character.forum, frees_room=bool(drops_portrait))
    portrait, missed = uploaded_portrait(request), []
    with saving(request, character.forum, character) as save:
        form = merged_form(save, CharacterForm, character, portrait)
        if save.may_go_on and form.is_valid():
            try:
                services.character_change(
                    character=character,
                    user=request.user,
                    reason=form.cleaned_data["reason"],
                    revise=lambda _stored: form.sheet_data,
                    details=form.details(),
                    version=form.cleaned_data["version"],
                )
            except Refusal as refusal:
                form.refuse(refusal, version=character.version)
                if isinstance(refusal, Stale):
                    missed = list(character.history.all()[:3])
            else:
                return save.done(character)
    return sheet_page(
        request, "characters/edit.html", form, is_gm=True, character=character, changes=missed
    )


@require_http_methods(["GET", "POST"])
@login_required
def grow(request: SignedInRequest, character_id: str, step: str) -> HttpResponse:
    character = managed(request, Character, character_id)
    form = _growth_form(character.forum, step)(posted(request))
    form.fit_to(Sheets(character.forum).read(character))
    why = ReasonForm(posted(request), initial={"version": character.version})
    if form.is_valid() and why.is_valid():
        try:
            with saving(request, character.forum, character) as save:
                if services.character_grow(
                    character=character, form=form, user=request.user, **why.cleaned_data
                ):
                    return save.done(character, say=str(character.history.all()[0]))
                messages.info(request, _("That changed nothing."))
                return save.done(character)
        except Refusal as refusal:
            why.refuse(refusal, version=character.version)
    context = {
        "forum": character.forum,
        "character": character,
        "is_gm": True,
        "title": form.title,
        "form": form,
        "why": why,
        "changes": character.history.all()[:3],
    }
    return render(request, "characters/grow.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def grow_everyone(request: SignedInRequest, forum_id: str, step: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form = _growth_form(forum, step)(posted(request))
    if not form.whole_forum:
        raise Http404
    form.fit_to(Sheets(forum).blank(), everyone=True)
    why = ReasonForm(posted(request), initial={"version": services.roster_version(forum)})
    if form.is_valid() and why.is_valid():
        try:
            with saving_slowly(request) as save:
                count = services.roster_grow(
                    forum=forum, form=form, user=request.user, **why.cleaned_data
                )
                done = ngettext("%(count)s sheet changed.", "%(count)s sheets changed.", count)
                return save.done(forum, say=done % {"count": count})
        except Refusal as refusal:
            why.refuse(refusal, version=services.roster_version(forum))
    context = {"forum": forum, "is_gm": True, "title": form.whole_forum, "form": form, "why": why}
    return render(request, "characters/grow.html", context)


def _growth_form(forum: Forum, key: str) -> type[GrowthForm]:
    for step in sheet_system(forum).growth:
        if step.key == key:
            return step
    raise Http404


@require_POST
@login_required
def archive(request: SignedInRequest, character_id: str) -> HttpResponse:
    character = managed(request, Character, character_id)
    details = {"archived": "restore" not in request.POST}
    try:
        with saving(request, character.forum, character) as save:
            services.character_change(character=character, user=request.user, details=details)
            return save.done(character)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(character)


@require_POST
@login_required
def delete(request: SignedInRequest, character_id: str) -> HttpResponse:
    character = managed(request, Character, character_id)
    with saving(request, character.forum, character) as save:
        if services.character_remove(character=character, user=request.user):
            news = _("Deleted: %(name)s.") % {"name": character.name}
            return save.done(character.forum, say=news)
        news = _("This character has fought, so the sheet went to the archive instead.")
        return save.done(character, say=news)
