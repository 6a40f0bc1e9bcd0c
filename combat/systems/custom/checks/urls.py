from django.urls import include, path

from combat.checks import views as log
from combat.systems.custom.checks import views

app_name = "checks"

forum_urls = [
    path("", log.checks, name="list"),
    path("new/", views.new, name="new"),
    path("log/<int:number>/", log.entry, name="entry"),
    path("log/<int:number>/take-back/", log.take_back, name="take_back"),
    path("<slug:check_key>/", views.roll, name="roll"),
    path("<slug:check_key>/steps/", views.edit, name="edit"),
    path("<slug:check_key>/terms/", views.terms, name="terms"),
    path("<slug:check_key>/delete/", views.delete, name="delete"),
]
urlpatterns = [
    path("f/<slug:forum_id>/checks/", include(forum_urls)),
    path("k/player/<slug:token>/checks/<slug:check_key>/", views.player, name="player"),
]
