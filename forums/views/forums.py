from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from forums.accounts.access import is_owner, managed_forum, owned_forum
from forums.forms.forums import DeleteForumForm, ForumSettingsForm, HouseRulesForm, NewForumForm
from forums.http import SignedInRequest, posted
from forums.saving import saving, saving_slowly
from forums.services.house_rules import house_rules_impacts, house_rules_save
from forums.services.team import forum_delete
from forums.views.creating import saved_forum

IMPACTS_SHOWN = 20


@require_http_methods(["GET", "POST"])
@login_required
def create(request: SignedInRequest) -> HttpResponse:
    form = NewForumForm.of_new(request)
    if form.is_valid():
        with saving(request) as save:
            forum, news = saved_forum(request, save, form.instance)
            return save.done("combat:list", forum.public_id, say=news or _("The forum is ready."))
    return render(request, "forums/create.html", {"form": form})


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    impacts, chosen = [], forum.house_rules
    with saving_slowly(request) as save:  # A house rule can rewrite every sheet.
        merge = save.merge(ForumSettingsForm(instance=forum), HouseRulesForm(forum))
        # A copy, because validation puts the unsaved values on it.
        form = ForumSettingsForm(merge.data, instance=copy(forum))
        rules_form = HouseRulesForm(forum, merge.data)
        if save.may_go_on and form.is_valid() and rules_form.is_valid():
            chosen = rules_form.differences()
            # A script, which has no key, could not answer the question.
            if save.sending.key and request.POST.get("confirm") != urlencode(chosen):
                impacts = house_rules_impacts(forum, chosen)
            if not impacts:
                form.instance.save(update_fields=form.changed_data)
                if chosen != forum.house_rules:
                    house_rules_save(forum=forum, chosen=chosen, user=request.user)
                return save.done("forums:settings", forum_id, say=_("The settings are saved."))
    if not rules_form.is_bound:  # The lab's link fills in the rules that were on trial.
        tried = {field.name: request.GET.get(field.html_name) for field in rules_form}
        rules_form.initial = {**rules_form.initial, **{k: v for k, v in tried.items() if v}}
    if form.errors or rules_form.errors:
        messages.error(request, _("Nothing is saved yet: correct the marked fields."))
    context = {
        "forum": forum,
        "is_gm": True,
        "is_owner": is_owner(request, forum),
        "form": form,
        "rules_form": rules_form,
        "merge": merge,
        "impacts": impacts[:IMPACTS_SHOWN],
        "more_impacts": len(impacts[IMPACTS_SHOWN:]),
        "confirm": urlencode(chosen),
    }
    return render(request, "forums/settings.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def delete(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = owned_forum(request, forum_id)
    form = DeleteForumForm(forum, posted(request))
    if form.is_valid():
        with saving(request, forum) as save:
            forum_delete(forum=forum)
            news = _("Deleted: %(name)s.") % {"name": forum.name}
            return save.done("home", say=news)
    return render(request, "forums/delete.html", {"forum": forum, "is_gm": True, "form": form})
