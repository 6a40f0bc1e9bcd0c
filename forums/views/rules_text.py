"""A GM writes the forum's own text for its rules page."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_http_methods

from forums.accounts.access import managed_forum
from forums.http import SignedInRequest
from forums.saving import saving

MAX_RULES_TEXT = 20_000


class RulesTextForm(forms.Form):
    text = forms.CharField(
        label=pgettext_lazy("field", "Text"),
        required=False,
        max_length=MAX_RULES_TEXT,
        widget=forms.Textarea({"rows": 14}),
        help_text=gettext_lazy(
            "Deadlines, rewards, who may fight whom. It stands above the combat rules, on the "
            "page and in the post. Your forum's tags work here."
        ),
    )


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
