"""The genders of all a forum's characters and beasts, on one page."""

from collections.abc import Sequence

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from characters.models import Beast, Character
from characters.naming.forms import gender_field
from characters.naming.services import genders_set
from forums.accounts.access import managed_forum
from forums.http import SignedInRequest
from forums.models import Forum
from forums.names.phrases import likely_gender
from forums.saving import saving

PER_PAGE = 100


class GendersForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, holders: Sequence[Character | Beast], *, guess: bool = False
    ) -> None:
        super().__init__(data)
        self.holders = {each.public_id: each for each in holders}
        self.guessed = set()
        for key, holder in self.holders.items():
            self.fields[key] = gender_field(holder.name)
            self.initial[key] = holder.gender or (likely_gender(holder.name) if guess else "")
            if self.initial[key] != holder.gender:
                self.guessed.add(key)

    def genders(self) -> dict[Character | Beast, str]:
        return {
            self.holders[key]: self.cleaned_data[key] for key in self.holders if key in self.data
        }


def _holders(forum: Forum) -> list[Character | Beast]:
    read = ("forum", "public_id", "name", "gender")
    return [*forum.character_set.filter(archived=False).only(*read), *forum.beast_set.only(*read)]


@require_http_methods(["GET", "POST"])
@login_required
def genders(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        everyone = _holders(forum)
        page = Paginator(everyone, PER_PAGE).get_page(request.GET.get("page"))
        # A newcomer may have pushed somebody off this page since it was drawn.
        shown = [each for each in everyone if each.public_id in request.POST] or list(page)
        merge = save.merge(GendersForm(None, shown))
        form = GendersForm(merge.data, shown, guess="guess" in request.GET)
        if save.may_go_on and form.is_valid():
            count = genders_set(genders=form.genders())
            done = ngettext("%(count)s sheet changed.", "%(count)s sheets changed.", count)
            onward = f"{request.path}?page={page.next_page_number()}" if page.has_next() else forum
            return save.done(onward, say=done % {"count": count})
    can_guess = any(not each.gender and likely_gender(each.name) for each in shown)
    context = {"forum": forum, "is_gm": True, "form": form, "merge": merge, "page": page}
    return render(request, "characters/genders.html", context | {"can_guess": can_guess})
