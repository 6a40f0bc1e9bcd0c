"""The real addresses, and before them the empty view that the others are measured against."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from forumfight import urls


def empty(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


urlpatterns = [path("empty/", empty), *urls.urlpatterns]
