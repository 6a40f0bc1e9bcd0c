from django.urls import path

from combat.systems.custom.publishing import views

urlpatterns = [
    path("publish/", views.publishing, name="publish"),
    path("versions/", views.versions, name="versions"),
    path("versions/<int:number>/", views.version, name="version"),
    path("versions/<int:number>/rules.json", views.download, name="download"),
]
