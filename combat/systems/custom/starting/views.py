"""The ways to a new forum with a system of its own. Each ends in the editor."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from combat.systems.custom.starting.answers import system_from
from combat.systems.custom.starting.forms import AnswersForm, StartingForumForm
from forums.http import SignedInRequest, posted
from forums.records import Json
from forums.saving import saving
from forums.services.system_versions import forum_create_defined


@require_http_methods(["GET", "POST"])
@login_required
def own_rules(request: SignedInRequest) -> HttpResponse:
    form, questions = StartingForumForm.of_new(request), AnswersForm(posted(request))
    if form.is_valid() and questions.is_valid():
        return _create(request, form, system_from(questions.answers(), form.instance.language))
    context = {"form": form, "questions": questions}
    return render(request, "systems/starting/own_rules.html", context)


def _create(request: SignedInRequest, form: StartingForumForm, definition: Json) -> HttpResponse:
    with saving(request) as save:
        forum_create_defined(forum=form.instance, owner=request.user, definition=definition)
        news = _("The forum is ready, and these rules already play. Change whatever you like.")
        return save.done("systems:edit", form.instance.public_id, say=news)
