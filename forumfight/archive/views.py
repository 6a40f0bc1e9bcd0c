import tempfile
from contextlib import ExitStack
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from forumfight.archive.checking import obstacle_to_import
from forumfight.archive.exporting import forum_export
from forumfight.archive.importing import AlreadyHere, forum_import
from forumfight.archive.lines import MAX_BYTES
from forums.accounts.access import managed_forum
from forums.accounts.throttle import allow
from forums.errors import Refusal
from forums.http import SignedInRequest, heeds_warnings, posted
from forums.models import Forum
from forums.saving import saving_slowly

IMPORTS_AN_HOUR = 20


class ArchiveForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("The forum's archive"))
    as_copy = forms.BooleanField(
        label=gettext_lazy("Import it as a second forum, beside the first"),
        help_text=gettext_lazy("Tick this and choose the file again."),
        required=False,
    )


@require_GET
@login_required
@never_cache
def download(request: SignedInRequest, forum_id: str) -> HttpResponseBase:
    forum = managed_forum(request, forum_id)
    # Written in full first: a failure is then an error page, and not a file that is cut short.
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        forum_export(forum=forum, file=file)
        if heeds_warnings(request) and (obstacle := obstacle_to_import(file, forum)):
            context = {"forum": forum, "is_gm": True, "obstacle": obstacle}
            return render(request, "archive/too_large.html", context)
        file.seek(0)
        unless_sent.pop_all()
    name = f"forum-{forum.public_id}-{forum.today()}.jsonl.gz"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/gzip")


@require_http_methods(["GET", "POST"])
@login_required
def upload(request: SignedInRequest) -> HttpResponse:
    form = ArchiveForm(posted(request), request.FILES or None)
    offers_copy = "as_copy" in request.POST
    if form.is_valid():
        try:
            with saving_slowly(request) as save:
                return save.done("combat:list", _import(request, form).public_id)
        except Refusal as refusal:
            form.add_error("file", str(refusal))
            offers_copy |= isinstance(refusal, AlreadyHere)
    context = {"form": form, "offers_copy": offers_copy, "limit": MAX_BYTES >> 20}
    return render(request, "archive/import.html", context)


def _import(request: SignedInRequest, form: ArchiveForm) -> Forum:
    if not allow(f"import:{request.user.pk}", limit=IMPORTS_AN_HOUR, per=timedelta(hours=1)):
        raise Refusal(_("Too many imports. Try again in an hour."))
    imported = forum_import(owner=request.user, **form.cleaned_data)
    messages.success(
        request, _("The forum is here. Invite its other GMs, and give players new links.")
    )
    if imported.new_addresses:
        messages.info(
            request, _("Some addresses were taken on this server, so pages got new ones.")
        )
    return imported.forum
