from django.urls import path

from forumfight.archive import views

app_name = "archive"

urlpatterns = [
    path("forums/import/", views.upload, name="import"),
    path("f/<slug:forum_id>/archive/", views.download, name="download"),
]
