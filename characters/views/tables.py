"""Characters from a table, and back into one."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import get_language, gettext_lazy, ngettext
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from characters.tables.exporting import table_rows
from characters.tables.files import MAX_BYTES, as_csv, as_xlsx
from characters.tables.importing import TableReader, table_import
from forums.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, posted

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SALT = "characters.table"


class TableForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("A CSV or xlsx file"),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    pasted = forms.CharField(
        label=gettext_lazy("Or paste the cells, with their header"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def saved(self) -> bytes:
        upload, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        if not upload and not pasted.strip():
            raise Refusal(_("Choose a file or paste a table."))
        return bytes(upload.read(MAX_BYTES + 1) if upload else pasted.encode())


@require_http_methods(["GET", "POST"])
@login_required
def table(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form, reader = TableForm(posted(request), request.FILES or None), TableReader(forum)
    context = {"forum": forum, "is_gm": True, "form": form, "columns": reader.columns}
    try:
        # The previewed cells come back in the page, so that no upload has to wait on the server.
        if "previewed" in request.POST:
            grid = signing.loads(request.POST["previewed"], salt=SALT)
            count = len(table_import(forum=forum, grid=grid, user=request.user).good)
            added = ngettext("%(count)s character added.", "%(count)s characters added.", count)
            messages.success(request, added % {"count": count})
            return redirect(forum)
        if form.is_valid():
            grid = reader.grid(form.saved())
            context["table"] = reader.table(grid)
            context["previewed"] = signing.dumps(grid, salt=SALT, compress=True)
    except signing.BadSignature:
        form.add_error(None, _("The preview was damaged on its way. Choose the file again."))
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    return render(request, "characters/table.html", context)


@require_safe
@login_required
def download(request: SignedInRequest, forum_id: str, what: str, extension: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    if what not in {"characters", "template"} or extension not in {"csv", "xlsx"}:
        raise Http404
    characters = forum.character_set.filter(archived=False).prefetch_related("entries")
    rows = table_rows(forum, characters if what == "characters" else ())
    if extension == "xlsx":
        response = HttpResponse(as_xlsx(rows), content_type=XLSX)
    else:
        # Where the decimal mark is a comma, Excel splits on semicolons.
        delimiter = ";" if get_language() == "ru" else ","
        response = HttpResponse(as_csv(rows, delimiter=delimiter), "text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{what}.{extension}") or ""
    return response
