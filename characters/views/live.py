"""A sheet form's page, and the numbers that follow it as it is filled in."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from characters.forms import HolderForm
from forums.http import HtmxRequest


def is_saving(request: HtmxRequest) -> bool:
    return request.method == "POST" and "preview" not in request.POST


def sheet_page(
    request: HtmxRequest, template: str, form: HolderForm, **context: Any
) -> HttpResponse:
    if request.htmx and "preview" in request.POST:
        return render(request, "characters/_live.html", {"live": form.live()})
    context |= {"forum": form.sheets.forum, "form": form, "live": form.live()}
    return render(request, template, context)
