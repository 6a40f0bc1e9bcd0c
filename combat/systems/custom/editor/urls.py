from django.urls import path

from combat.systems.custom.editor import views

urlpatterns = [
    path("", views.edit, name="edit"),
    path("<slug:uid>/", views.edit, name="edit_part"),
]
