from django.urls import URLPattern, URLResolver, include, path

app_name = "systems"

forum_urls: list[URLPattern | URLResolver] = [
    path("edit/", include("combat.systems.custom.editor.urls")),
    path("", include("combat.systems.custom.publishing.urls")),
]

urlpatterns = [
    path("f/<slug:forum_id>/system/", include(forum_urls)),
    path("", include("combat.systems.custom.starting.urls")),
]
