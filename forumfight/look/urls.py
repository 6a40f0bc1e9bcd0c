from django.urls import path

from forumfight.look import views

app_name = "look"

urlpatterns = [
    path("accents/<slug:digits>.css", views.accent, name="accent"),
    path("f/<slug:forum_id>/banner/<slug:stamp>.webp", views.banner, name="banner"),
    path("f/<slug:forum_id>/settings/look/", views.edit, name="edit"),
]
