from django.urls import include, path

from forumfight import views
from forumfight.guide import guide

urlpatterns = [
    path("health/", views.health, name="health"),
    path("session/", views.session, name="session"),
    path("guide/", guide, name="guide"),
    path("robots.txt", views.robots, name="robots"),
    path("", include("forums.site_urls")),
    path("", include("forums.urls")),
    path("", include("characters.urls")),
    path("", include("combat.urls")),
    path("", include("forumfight.archive.urls")),
]

handler400 = "forumfight.errors.bad_request"
handler403 = "forumfight.errors.forbidden"
handler404 = "forumfight.errors.not_found"
handler500 = "forumfight.errors.server_error"
