"""A GM makes a check, edits it, sets its terms and rolls it. A player rolls it on their link."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from combat.checks.display import entries_of, shown_entries
from combat.checks.listing import check_of, open_checks
from combat.checks.posts import entry_post
from combat.models import PlayerLink
from combat.systems.custom.checks.dice import CheckDice
from combat.systems.custom.checks.editing import check_step, page_of
from combat.systems.custom.checks.entering import Entering
from combat.systems.custom.checks.forms import RollForm, TermsForm
from combat.systems.custom.checks.procedure import Procedure
from combat.systems.custom.checks.ready import NEW_COUNTER, READY, check_add_ready, offers_of
from combat.systems.custom.checks.services import OverLimit, check_delete, check_roll, check_store
from combat.systems.custom.checks.summary import Summary
from combat.systems.custom.checks.surroundings import Surroundings
from combat.systems.custom.editor.answering import drawn, reply_to
from combat.systems.custom.editor.drafts import system_draft_of
from combat.systems.custom.editor.outline import Thing
from combat.systems.custom.editor.steps import step_of
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, absolute_url, posted
from forums.saving import saving
from forums.tokens import token_digest

# What the dice's part of the form holds. It is kept while a mistake above hides that part.
HELD = ("die-", "pick-", "paste", "seen")


@require_http_methods(["GET", "POST"])
@login_required
def new(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum, refusal = managed_forum(request, forum_id), ""
    if (key := request.POST.get("ready", "")) in READY:
        try:
            with saving(request, forum) as save:
                knack, into = request.POST.get("knack", ""), request.POST.get("into", "")
                check = check_add_ready(forum=forum, key=key, knack=knack, into=into)
                if key == "blank":
                    return save.done("checks:edit", forum_id, check.key)
                return save.done(check, say=_("The check is ready. You can change all of it."))
        except Refusal as cause:
            refusal = str(cause)
    surroundings = Surroundings(forum)
    context = {
        "forum": forum,
        "is_gm": True,
        "offers": offers_of(surroundings),
        "new_counter": NEW_COUNTER,
        "knacks": surroundings.knacks,
        "refusal": refusal,
    }
    return render(request, "checks/new.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str, check_key: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if not (check := check_of(forum, check_key)).is_own:
        if action := Thing(system_draft_of(forum).outline).named(check.name, "actions"):
            return redirect("systems:edit_part", forum_id, action.uid)
        return redirect("systems:edit", forum_id)
    step = step_of(request.POST)
    reply = reply_to(
        request,
        forum,
        step,
        lambda: check_step(check=check_of(forum, check_key), user=request.user, step=step),
    )
    if isinstance(reply, HttpResponse):
        return reply
    page = page_of(check_of(forum, check_key), request.user.pk)
    return drawn(request, "checks/edit.html", page, step, reply)


@require_http_methods(["GET", "POST"])
@login_required
def terms(request: SignedInRequest, forum_id: str, check_key: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        check = check_of(forum, check_key)
        procedure = Procedure(check)
        merge = save.merge(TermsForm(None, procedure=procedure))
        form = TermsForm(merge.data, procedure=procedure)
        if save.may_go_on and form.is_valid():
            check.weekly_limit = form.cleaned_data["weekly_limit"]
            check.open_to_players = form.cleaned_data["open_to_players"]
            check.inputs |= form.by_identity()
            check_store(check=check)
            return save.done(check, say=_("The check is saved"))
    context = {"forum": forum, "is_gm": True, "check": check, "form": form, "merge": merge}
    return render(request, "checks/terms.html", context)


@require_POST
@login_required
def delete(request: SignedInRequest, forum_id: str, check_key: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        if not (check := check_of(forum, check_key)).is_own:
            raise Http404
        check_delete(check=check)
        return save.done("checks:list", forum_id, say=_("The check is deleted. Its log stays."))


@require_http_methods(["GET", "POST"])
@login_required
def roll(request: SignedInRequest, forum_id: str, check_key: str) -> HttpResponse:
    """The button `roll` leaves the empty dice to the server, and `record` does not."""
    forum = managed_forum(request, forum_id)
    procedure = Procedure(check_of(forum, check_key))
    form = RollForm(posted(request), procedure=procedure, chosen=request.GET.getlist("who"))
    entering, is_over_limit = None, False
    try:
        if form.is_valid() and not procedure.fault:
            entering = Entering(form, request.POST.dict())
            if "preview" not in request.POST:
                return _record(request, entering)
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        is_over_limit = isinstance(refusal, OverLimit)
    context = {
        "forum": forum,
        "is_gm": True,
        "check": procedure.check,
        "fault": procedure.fault,
        "summary": None if procedure.fault else Summary(procedure),
        "form": form,
        "entering": entering if {"preview", "seen"} & request.POST.keys() else None,
        "held": {name: typed for name, typed in request.POST.items() if name.startswith(HELD)},
        "is_over_limit": is_over_limit or form["over_limit"].value(),
    }
    return render(request, "checks/roll.html", context)


def _record(request: SignedInRequest, entering: Entering) -> HttpResponse:
    if entering.obstacle:
        raise Refusal(entering.obstacle)
    check, given = entering.form.check, entering.form.cleaned_data
    with saving(request, check.forum) as save:
        entry = check_roll(
            check=check,
            characters=entering.characters,
            dice=entering.dice("server" if "roll" in request.POST else None),
            author=request.user.get_username(),
            inputs=entering.inputs,
            words=given["words"],
            over_limit=given["over_limit"],
        )
        return save.done(entry)


@require_http_methods(["GET", "POST"])
def player(request: HttpRequest, token: str, check_key: str) -> HttpResponse:
    links = PlayerLink.objects.select_related("character__forum")
    if not (link := links.filter(digest=token_digest(token)).first()):
        return render(request, "combat/dead_link.html", status=404)
    character, forum, refusal = link.character, link.character.forum, ""
    try:
        with saving(request, forum) as save:
            offered = next((it for it in open_checks(character) if it.check.key == check_key), None)
            if not offered:
                messages.info(request, _("The GM has closed that check."))
                return redirect("combat:player", token)
            if save.may_go_on:
                dice = CheckDice(rest="player")
                check_roll(check=offered.check, characters=[character], dice=dice, author="")
                return save.done(request.path)
    except Refusal as cause:
        refusal = str(cause)
    own = entries_of(forum).filter(check_key=check_key, author="", attempts__character=character)
    context = {
        "forum": forum,
        "is_gm": False,
        "character": character,
        "home": reverse("combat:player", args=[token]),
        "offered": offered,
        "refusal": refusal,
    }
    if last := own.first():
        [context["shown"]] = shown_entries(forum, [last], for_gm=False)
        context["parts"] = entry_post(last, absolute_url(request, last.get_absolute_url()))
    return render(request, "checks/player.html", context)
