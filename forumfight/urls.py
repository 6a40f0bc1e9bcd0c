from django.urls import include, path

from forumfight import views
from forumfight.guide import chapter, guide
from forumfight.renewing import renew_links
from forumfight.trials import try_a_fight

# Tried in order, so the fights' addresses, which are asked for most, come early.
urlpatterns = [
    path("health/", views.health, name="health"),
    path("session/", views.session, name="session"),
    path("guide/", guide, name="guide"),
    path("guide/<slug:chapter_name>/", chapter, name="guide_chapter"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("robots.txt", views.robots, name="robots"),
    path("f/<slug:forum_id>/team/links/", renew_links, name="renew_links"),
    path("", include("combat.urls")),
    path("", include("forums.accounts.urls")),
    path("", include("forums.urls")),
    path("", include("characters.urls")),
    path("", include("combat.systems.custom.urls")),
    path("", include("combat.systems.custom.checks.urls")),
    path("", include("combat.tournaments.urls")),
    path("", include("forumfight.archive.urls")),
    path("try/", try_a_fight, name="try"),
    path("", include("forumfight.look.urls")),
]

handler400 = "forumfight.errors.bad_request"
handler403 = "forumfight.errors.forbidden"
handler404 = "forumfight.errors.not_found"
handler500 = "forumfight.errors.server_error"
