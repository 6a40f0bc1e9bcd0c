"""A sheet form's page, and the numbers that follow it as it is filled in."""

from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from characters.models import Application, Persona, SheetHolder
from characters.sheets.forms import HolderForm, Upload, holder_form
from forums.http import HtmxRequest
from forums.saving import Save, Shown

F = TypeVar("F", bound=HolderForm)


def uploaded_portrait(request: HttpRequest) -> Upload | None:
    """Decoding is slow, so it is done before the form is saved under a lock."""
    file = request.FILES.get("portrait")
    return Upload.read(file) if file else None


def merged_form(
    save: Save,
    shared: type[F],
    holder: SheetHolder,
    portrait: Upload | None = None,
    *,
    as_typed: bool = False,
) -> F:
    """The holder's form: what is stored now, with what this user changed."""
    if _is_live(save.request):
        return holder_form(shared, holder, save.request.POST)
    form = holder_form(shared, holder)
    merge = save.merge(
        form, shown=lambda: _shown(holder, shared), as_typed=as_typed or not holder.pk
    )
    if merge.data is not None:
        form = holder_form(shared, holder, merge.data, {"portrait": portrait} if portrait else None)
        replaces = portrait or merge.data.get("remove_portrait")
        if replaces and merge.has_news_of("portrait"):
            form.add_error(None, _("The portrait has been changed meanwhile. Look at it first."))
        for field, spelling in (("name_forms", "name"), ("short_name_forms", "short_name")):
            if field in merge.edited and merge.has_news_of(spelling) and merge.data.get(field):
                form.add_error(field, _("The name has been changed meanwhile. Check these cases."))
    form.merge = merge
    return form


def sheet_page(
    request: HtmxRequest, template: str, form: HolderForm, **context: Any
) -> HttpResponse:
    if _is_live(request):
        update = {"live": form.live(), "spellings": form.spellings() if form.has_cases else ()}
        return render(request, "characters/_live_update.html", update)
    context |= {"forum": form.sheets.forum, "form": form, "merge": form.merge, "live": form.live()}
    return render(request, template, context)


def _is_live(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers and "preview" in request.POST


def _shown(holder: SheetHolder, shared: type[HolderForm]) -> dict[str, Shown]:
    shown = {}
    if isinstance(holder, Persona) and holder.pk:
        words = _("A new portrait") if holder.portrait else _("The portrait is removed")
        shown["portrait"] = Shown(_("Portrait"), words, stamp=holder.portrait_stamp)
    if isinstance(holder, Application) and shared.audience_meant == "gm":
        shown["wishes"] = Shown(_("The player asks"), holder.wishes, stamp=holder.wishes)
        shown["status"] = Shown(_("Application"), holder.get_status_display(), holder.status)
    return shown
