from django.urls import include, path

from combat.tournaments.views import public, running, setup

app_name = "tournaments"

tournament_urls = [
    path("", public.bracket, name="bracket"),
    path("edit/", setup.edit, name="edit"),
    path("call-off/", setup.call_off, name="call_off"),
    path("resume/", running.resume, name="resume"),
    path("roll/", running.roll, name="roll"),
    path("fights/", running.make_fights, name="make_fights"),
    path("withdraw/", running.withdraw, name="withdraw"),
    path("posted/", running.posted, name="posted"),
]
urlpatterns = [
    path("tournaments/<slug:tournament_id>/", include(tournament_urls)),
    path("f/<slug:forum_id>/tournaments/", public.tournaments, name="list"),
    path("f/<slug:forum_id>/tournaments/new/", setup.new, name="new"),
]
