from django.urls import URLPattern, URLResolver, include, path

from combat.systems.custom.trying.views import trial

app_name = "systems"

forum_urls: list[URLPattern | URLResolver] = [
    path("edit/", include("combat.systems.custom.editor.urls")),
    path("", include("combat.systems.custom.publishing.urls")),
    path("trial/", trial, name="trial"),
]

urlpatterns = [
    path("f/<slug:forum_id>/system/", include(forum_urls)),
    path("", include("combat.systems.custom.starting.urls")),
]
