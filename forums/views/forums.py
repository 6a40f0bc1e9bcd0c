from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from forums.access import managed_forum, owned_forum
from forums.forms.forums import DeleteForumForm, ForumSettingsForm, HouseRulesForm, NewForumForm
from forums.http import SignedInRequest, posted
from forums.services.team import forum_create, forum_delete


@require_http_methods(["GET", "POST"])
@login_required
def create(request: SignedInRequest) -> HttpResponse:
    form = NewForumForm(posted(request), initial={"language": get_language()})
    if form.is_valid():
        forum_create(forum=form.instance, owner=request.user)
        messages.success(request, _("The forum is ready."))
        return redirect("combat:list", form.instance.public_id)
    return render(request, "forums/create.html", {"form": form})


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form = ForumSettingsForm(posted(request), instance=forum)
    rules_form = HouseRulesForm(forum, posted(request))
    if form.is_valid() and rules_form.is_valid():
        forum.house_rules = rules_form.differences()
        forum.save(update_fields=[*form.fields, "house_rules"])
        messages.success(request, _("The settings are saved."))
        return redirect("forums:settings", forum_id)
    if form.is_bound:
        messages.error(request, _("Nothing is saved yet: correct the marked fields."))
        forum.refresh_from_db()  # Validation has put the unsaved values on it.
    context = {"forum": forum, "is_gm": True, "form": form, "rules_form": rules_form}
    return render(request, "forums/settings.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def delete(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    form = DeleteForumForm(forum, posted(request))
    if form.is_valid():
        forum_delete(forum=forum)
        messages.success(request, _("Deleted: %(name)s.") % {"name": forum.name})
        return redirect("home")
    return render(request, "forums/delete.html", {"forum": forum, "is_gm": True, "form": form})
