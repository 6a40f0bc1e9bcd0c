from django.urls import URLPattern, URLResolver, include, path

app_name = "systems"

forum_urls: list[URLPattern | URLResolver] = []

urlpatterns = [
    path("f/<slug:forum_id>/system/", include(forum_urls)),
]
