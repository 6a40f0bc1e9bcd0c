"""The ways to a new forum with a system of its own. Each ends in the editor."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models.fields.json import KT
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from combat.systems.custom.publishing.files import UploadForm, system_download
from combat.systems.custom.starting.adapted import adaptable_keys, adapted_system, lacking_from
from combat.systems.custom.starting.answers import system_from
from combat.systems.custom.starting.exhibits import exhibit_of
from combat.systems.custom.starting.forms import AnswersForm, StartingForumForm
from combat.systems.custom.starting.gallery import KEYS, gallery_system
from forums.http import SignedInRequest, posted
from forums.models import Forum
from forums.records import Json
from forums.saving import saving
from forums.systems import rulebook
from forums.views.creating import saved_forum
from forums.views.home import FORUMS_A_PAGE


@require_http_methods(["GET", "POST"])
@login_required
def own_rules(request: SignedInRequest) -> HttpResponse:
    form, questions = StartingForumForm.of_new(request), AnswersForm(posted(request))
    if form.is_valid() and questions.is_valid():
        return _create(request, form, system_from(questions.answers(), form.instance.language))
    context = {"form": form, "questions": questions}
    return render(request, "systems/starting/own_rules.html", context)


@require_safe
@login_required
def gallery(request: SignedInRequest) -> HttpResponse:
    sharing = Forum.objects.sharing_systems().order_by("pk")
    shared = sharing.values("public_id", "name", "description", system_name=KT("definition__name"))
    context = {
        "exhibits": [exhibit_of(key, get_language()) for key in KEYS],
        "adaptable": {key: rulebook(key) for key in adaptable_keys()},
        "shared": Paginator(shared, FORUMS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "systems/starting/gallery.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def from_gallery(request: SignedInRequest, key: str) -> HttpResponse:
    if key not in KEYS:
        raise Http404
    form = StartingForumForm.of_new(request)
    if form.is_valid():
        return _create(request, form, gallery_system(key, form.instance.language))
    context = {"form": form, "exhibit": exhibit_of(key, get_language())}
    return render(request, "systems/starting/from_gallery.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def from_built_in(request: SignedInRequest, system: str) -> HttpResponse:
    if system not in adaptable_keys():
        raise Http404
    form = StartingForumForm.of_new(request)
    if form.is_valid():
        return _create(request, form, adapted_system(system, form.instance.language))
    context = {"form": form, "book": rulebook(system), "lacks": lacking_from(system)}
    return render(request, "systems/starting/from_built_in.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def from_forum(request: SignedInRequest, forum_id: str) -> HttpResponse:
    source = get_object_or_404(Forum.objects.sharing_systems(), public_id=forum_id)
    form = StartingForumForm.of_new(request)
    form.initial["language"] = source.language  # The copy is not translated.
    if form.is_valid():
        return _create(request, form, cast(Json, source.definition))
    return render(request, "systems/starting/from_forum.html", {"form": form, "source": source})


@require_http_methods(["GET", "POST"])
@login_required
def from_file(request: SignedInRequest) -> HttpResponse:
    form = StartingForumForm.of_new(request)
    upload = UploadForm(request.POST, request.FILES) if form.is_bound else UploadForm()
    if form.is_valid() and upload.is_valid():
        return _create(request, form, upload.cleaned_data["file"])
    return render(request, "systems/starting/from_file.html", {"form": form, "upload": upload})


@require_safe
def shared_file(request: HttpRequest, forum_id: str) -> HttpResponse:
    forum = get_object_or_404(Forum.objects.sharing_systems(), public_id=forum_id)
    return system_download(forum.system_versions.get(number=forum.system_version))


def _create(request: SignedInRequest, form: StartingForumForm, definition: Json) -> HttpResponse:
    with saving(request) as save:
        forum, news = saved_forum(request, save, form.instance, definition)
        usual = _("The forum is ready, and these rules already play. Change whatever you like.")
        return save.done("systems:edit", forum.public_id, say=news or usual)
