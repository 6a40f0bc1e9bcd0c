"""How a fight's posts name those who have no saved sheet: beasts, and the made-up."""

import re

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from characters.naming.forms import NamingForm, has_cases, naming_initial
from combat.drafting.fields import prefix_of
from combat.models import Encounter
from combat.services.participants import fighters_name
from combat.views.lookup import gm_context, managed_encounter
from forums.http import SignedInRequest
from forums.names import Name
from forums.saving import saving


class GroupForm(NamingForm):
    """For one fighter, or for all the numbered copies of one."""

    def __init__(self, data: QueryDict | None, name: Name, fighters: list[str]) -> None:
        initial = {**naming_initial(name), "naming": name}
        super().__init__(data, prefix=prefix_of(fighters[0]), initial=initial)
        self.fighters = fighters


def _groups(encounter: Encounter) -> list[tuple[Name, list[str]]]:
    groups: dict[str, tuple[Name, list[str]]] = {}
    for each in encounter.cast:
        label = encounter.labels.get(each.fighter)
        if label and not each.character and not each.absent:
            name = Name(**each.naming) if each.naming else Name(re.sub(r" \d+\Z", "", label))
            groups.setdefault(repr(name), (name, []))[1].append(each.fighter)
    return list(groups.values())


@require_http_methods(["GET", "POST"])
@login_required
def names(request: SignedInRequest, fight_id: str) -> HttpResponse:
    encounter = managed_encounter(request, fight_id)
    with saving(request, encounter) as save:
        groups = _groups(encounter)
        merge = save.merge(*(GroupForm(None, *group) for group in groups))
        forms = [GroupForm(merge.data, *group) for group in groups]
        if save.may_go_on and all(form.is_valid() for form in forms):
            named = {fighter: form.naming() for form in forms for fighter in form.fighters}
            fighters_name(encounter=encounter, names=named)
            # Back to this page, which now shows the cases that are proposed.
            return save.done(request.path, say=_("Saved. Resolved rounds keep their words."))
    characters = {each.character for each in encounter.cast if each.character and not each.absent}
    context = gm_context(
        encounter,
        forms=forms,
        merge=merge,
        characters=sorted(characters, key=str),
        has_cases=has_cases(encounter.forum),
    )
    return render(request, "combat/names.html", context)
