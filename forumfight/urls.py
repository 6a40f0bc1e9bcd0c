from django.urls import include, path

urlpatterns = [
    path("", include("forums.site_urls")),
    path("", include("forums.urls")),
    path("", include("characters.urls")),
    path("", include("combat.urls")),
]
