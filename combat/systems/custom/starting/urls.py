from django.urls import path

from combat.systems.custom.starting import views

urlpatterns = [
    path("forums/new/own/", views.own_rules, name="own_rules"),
]
