"""A GM writes the forum's own text for its rules page."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from forums.accounts.access import managed_forum
from forums.forms.rules_text import RulesTextForm
from forums.http import SignedInRequest
from forums.saving import saving


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        merge = save.merge(RulesTextForm(initial={"text": forum.rules_text}))
        form = RulesTextForm(merge.data, initial={"text": forum.rules_text})
        if save.may_go_on and form.is_valid():
            forum.rules_text = form.cleaned_data["text"].replace("\r\n", "\n")
            forum.save(update_fields=["rules_text"])
            return save.done("forums:rules", forum_id)
    context = {"forum": forum, "is_gm": True, "form": form, "merge": merge}
    return render(request, "forums/rules_text.html", context)
