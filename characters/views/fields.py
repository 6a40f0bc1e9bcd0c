"""A GM sets up the forum's extra fields and its rewards."""

from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from characters.ledger import services
from characters.ledger.counters import counters_of
from characters.ledger.fields import KINDS, ExtraField, new_key, stored_fields
from characters.ledger.forms import FieldForm, RewardsForm
from characters.ledger.rewards import rewards_set
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, posted
from forums.models import Forum
from forums.saving import saving


@require_http_methods(["GET", "POST"])
@login_required
def fields(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if request.method == "POST":
        try:
            with saving(request, forum) as save:
                _act(request, forum)
                return save.done(request.path)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.path)
    stored = stored_fields(forum)
    context = {
        "forum": forum,
        "is_gm": True,
        "fields": [field for field in stored if not field.removed],
        "removed": [field for field in stored if field.removed],
        "counters": counters_of(forum).values(),
        "of_system": [each.name for each in counters_of(forum).values() if each.in_build],
    }
    return render(request, "characters/ledger/fields.html", context)


def _act(request: SignedInRequest, forum: Forum) -> None:
    """Each button holds the key of its field."""
    sent = request.POST
    if "raise" in sent:
        services.field_raise(forum=forum, key=sent["raise"])
    elif "delete" in sent:
        services.field_delete(forum=forum, key=sent["delete"])
    else:
        field = services.field_in(
            stored_fields(forum), sent.get("remove") or sent.get("restore", "")
        )
        changed = replace(field, removed="remove" in sent)
        services.field_change(forum=forum, field=changed, author=request.user.get_username())


@require_http_methods(["GET", "POST"])
@login_required
def field_new(request: SignedInRequest, forum_id: str, field_kind: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    kind = next((each for each in KINDS if each == field_kind), None)
    if not kind:
        raise Http404
    field = ExtraField(key=new_key(), name="", kind=kind, applicant_fills=kind != "counter")
    form = FieldForm(posted(request), forum=forum, field=field)
    if form.is_valid():
        try:
            with saving(request, forum) as save:
                services.fields_add(forum=forum, fields=[form.changed()])
                return save.done("characters:fields", forum_id)
        except Refusal as refusal:
            form.add_error("name", str(refusal))
    context = {"forum": forum, "is_gm": True, "form": form}
    return render(request, "characters/ledger/field.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def field_edit(request: SignedInRequest, forum_id: str, field_key: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        field = next((each for each in stored_fields(forum) if each.key == field_key), None)
        if not field:
            raise Http404
        merge = save.merge(FieldForm(forum=forum, field=field))
        form = FieldForm(merge.data, forum=forum, field=field)
        if save.may_go_on and form.is_valid():
            author = request.user.get_username()
            try:
                services.field_change(
                    forum=forum, field=form.changed(), heirs=form.heirs, author=author
                )
            except Refusal as refusal:
                form.add_error("name", str(refusal))
            else:
                return save.done("characters:fields", forum_id)
    context = {"forum": forum, "is_gm": True, "form": form, "merge": merge}
    return render(request, "characters/ledger/field.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def rewards(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        merge = save.merge(RewardsForm(forum=forum))
        form = RewardsForm(merge.data, forum=forum)
        if save.may_go_on and form.is_valid():
            rewards_set(forum=forum, rewards=form.rewards())
            return save.done(request.path, say=_("The rewards are saved."))
    context = {"forum": forum, "is_gm": True, "form": form, "merge": merge}
    return render(request, "characters/ledger/rewards.html", context)
