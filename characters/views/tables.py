"""Characters from a table, and back into one."""

from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import get_language, gettext_lazy, ngettext
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from characters.tables.exporting import exported, table_parts, table_rows
from characters.tables.files import Grid
from characters.tables.importing import Table, TableReader
from characters.tables.new_fields import nameable
from characters.tables.plans import ImportPlan, PlanForm
from characters.tables.previews import sealed, sealed_plan, unsealed, unsealed_plan
from characters.tables.storing import table_import
from characters.tables.writing import write_csv, write_xlsx
from forums.accounts.access import managed_forum
from forums.errors import Refusal
from forums.http import SignedInRequest, posted
from forums.limits import MAX_REMARK, MAX_TABLE_BYTES
from forums.saving import saving_slowly

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
SKIPPED_NAMED = 3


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
        return bytes(upload.read(MAX_TABLE_BYTES + 1) if upload else pasted.encode())


@require_http_methods(["GET", "POST"])
@login_required
def table(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    form, reader = TableForm(posted(request), request.FILES or None), TableReader(forum)
    context: dict[str, Any] = {"forum": forum, "is_gm": True, "form": form}
    try:
        if "previewed" in request.POST:
            accepted = unsealed(forum, request.POST["previewed"])
            shown = unsealed_plan(forum, request.POST.get("plan", ""))
            grid = accepted
            if skipped := request.POST.get("skipped"):
                grid = Grid(sorted([*accepted.lines, *unsealed(forum, skipped).lines]))
            # Answers that differ from those previewed are shown before they are acted on.
            if "preview" not in request.POST and (
                not skipped or _questions(request, reader, grid).plan().choices == shown.choices
            ):
                with saving_slowly(request) as save:
                    stored = table_import(forum=forum, grid=accepted, user=request.user, plan=shown)
                    _tell(request, stored)
                    return save.done(forum)
            context |= _preview(request, reader, grid) | {"held_up": "preview" not in request.POST}
        elif form.is_valid():
            context |= _preview(request, reader, reader.grid(form.saved()))
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    context |= {"columns": reader.columns, "parts": table_parts(forum)}
    return render(request, "characters/table.html", context)


def _questions(request: SignedInRequest, reader: TableReader, grid: Grid) -> PlanForm:
    columns = nameable(reader.forum, reader.unknown(grid))
    return PlanForm(request.POST, columns=columns, has_namesakes=bool(reader.namesakes(grid)))


def _preview(request: SignedInRequest, reader: TableReader, grid: Grid) -> dict[str, Any]:
    forum, questions = reader.forum, _questions(request, reader, grid)
    plan = questions.plan()
    try:
        planned = plan.applied_to(forum)
    except Refusal as refusal:
        questions.add_error(None, str(refusal))
        plan, planned = replace(plan, fields=()), forum
    if plan != ImportPlan():
        reader = TableReader(planned, updater=request.user.get_username() if plan.updates else "")
    checked = reader.table(grid)
    updated = (row.character for row in checked.updated if row.character)
    plan = replace(plan, versions={each.public_id: each.version for each in updated})
    accepted = {line.number for line in checked.accepted.lines}
    skipped = Grid([line for line in grid.lines if line.number not in accepted])
    return {
        "table": checked,
        "questions": questions,
        "new_fields": plan.fields,
        "previewed": sealed(forum, checked.accepted),
        "plan": sealed_plan(forum, plan),
        # Another answer may make these lines good.
        "skipped": sealed(forum, skipped) if questions.fields else "",
    }


def _tell(request: SignedInRequest, imported: Table) -> None:
    """The preview had these rows as good, so whatever is skipped now needs saying."""
    if count := len(imported.updated):
        changed = ngettext("%(count)s sheet changed.", "%(count)s sheets changed.", count)
        messages.success(request, changed % {"count": count})
    if count := len(imported.added):
        added = ngettext("%(count)s character added.", "%(count)s characters added.", count)
        messages.success(request, added % {"count": count})
    if count := len(imported.bad):
        skipped = ngettext("%(count)s row is skipped.", "%(count)s rows are skipped.", count)
        causes = [row.problems[0][:MAX_REMARK] for row in imported.bad[:SKIPPED_NAMED]]
        messages.warning(request, " ".join([skipped % {"count": count}, *causes]))


@require_safe
@login_required
def download(
    request: SignedInRequest, forum_id: str, what: str, extension: str
) -> HttpResponseBase:
    forum = managed_forum(request, forum_id)
    if what not in {"characters", "template"} or extension not in CONTENT_TYPES:
        raise Http404
    characters = exported(forum) if what == "characters" else exported(forum).none()
    if part := request.GET.get("part"):
        parts = {str(number): each for number, each in enumerate(table_parts(forum), 1)}
        if part not in parts:
            raise Http404
        characters, what = characters[parts[part]], f"{what}-{part}"
    rows, file = table_rows(forum, characters), TemporaryFile()  # noqa: SIM115 - `_sent` closes it
    if extension == "xlsx":
        write_xlsx(rows, file)
    else:
        # Where the decimal mark is a comma, Excel splits on semicolons.
        write_csv(rows, file, delimiter=";" if get_language() == "ru" else ",")
    response = _sent(file, CONTENT_TYPES[extension])
    response["Content-Disposition"] = content_disposition_header(True, f"{what}.{extension}") or ""
    return response


def _sent(file: IO[bytes], content_type: str) -> HttpResponseBase:
    """An ordinary table goes at once, and a huge one from the disk."""
    size = file.tell()
    file.seek(0)
    if size > MAX_TABLE_BYTES:
        return FileResponse(file, content_type=content_type)
    with file:
        return HttpResponse(file.read(), content_type)
