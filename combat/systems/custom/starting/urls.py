from django.urls import path

from combat.systems.custom.starting import adapting, views

urlpatterns = [
    path("forums/new/own/", views.own_rules, name="own_rules"),
    path("forums/new/gallery/", views.gallery, name="gallery"),
    path("forums/new/gallery/<slug:key>/", views.from_gallery, name="from_gallery"),
    path("forums/new/adapt/<slug:system>/", views.from_built_in, name="from_built_in"),
    path("forums/new/like/<slug:forum_id>/", views.from_forum, name="from_forum"),
    path("forums/new/file/", views.from_file, name="from_file"),
    path("f/<slug:forum_id>/rules/rules.json", views.shared_file, name="shared_file"),
    path("f/<slug:forum_id>/settings/adapt/", adapting.adapt, name="adapt"),
]
