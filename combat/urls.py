from django.urls import include, path

from combat.views import (
    aftermath,
    corrections,
    deadlines,
    download,
    feeds,
    gm_page,
    inbox,
    lab,
    links,
    lists,
    names,
    odds,
    player,
    posts,
    public,
    recap,
    rulings,
    setup,
    whole_post,
)
from combat.wordings import views as wordings

app_name = "combat"

forum_urls = [
    path("fights/", lists.fights, name="list"),
    path("fights/new/", setup.new_fight, name="new"),
    path("fights/import/", setup.import_fight, name="import"),
    path("forecast/", odds.forecast, name="forecast"),
    path("recap/", recap.recap, name="recap"),
    path("posts/wordings/", wordings.outcomes, name="wordings"),
    path("posts/wordings/<slug:outcome>/", wordings.outcome, name="wording"),
    path("lab/", lab.lab, name="lab"),
    path("feed.atom", feeds.forum_feed, name="forum_feed"),
    path("standings/", lists.standings, name="standings"),
]
public_urls = [
    path("", public.fight, name="fight"),
    path("poll/<int:seen>/", public.poll, name="poll"),
    path("rounds/<int:number>/", public.one_round, name="round"),
    path("odds/", odds.odds, name="odds"),
    path("rolls/", public.rolls, name="rolls"),
    path("check/", public.check, name="check"),
    path("feed.atom", feeds.fight_feed, name="fight_feed"),
    path("fight.json", download.download, name="download"),
]
gm_urls = [
    path("", gm_page.gm_page, name="gm_page"),
    path("names/", names.names, name="names"),
    path("details/", setup.details, name="details"),
    path("delete/", setup.delete, name="delete"),
    path("undo/", corrections.undo, name="undo"),
    path("end/", rulings.end, name="end"),
    path("join/", rulings.join, name="join"),
    path("rulings/<slug:kind>/", rulings.ruling, name="ruling"),
    path("rolls/<int:number>/replace/", rulings.replace_roll, name="replace_roll"),
    path("players/", links.players, name="players"),
    path("return/<slug:prefix>/", links.return_declaration, name="return"),
    path("deadline/", deadlines.deadline, name="deadline"),
    path("pulse/<int:seen>/", links.pulse, name="pulse"),
    path("posts/reminder/", deadlines.reminder, name="reminder"),
    path("aftermath/", aftermath.aftermath, name="aftermath"),
    path("posts/opening/", posts.opening, name="opening"),
    path("posts/whole/", whole_post.whole, name="whole"),
    path("posts/<int:number>/", posts.round_post, name="round_post"),
    path("correct/<int:number>/", gm_page.gm_page, name="correct"),
    path("correct/<int:corrected>/join/", rulings.join, name="join"),
    path("correct/<int:corrected>/rulings/<slug:kind>/", rulings.ruling, name="ruling"),
    path("correct/<int:number>/review/", corrections.review, name="review"),
    path("correct/<int:number>/discard/", corrections.discard, name="discard"),
    path("notices/<int:correction_id>/", corrections.notice, name="notice"),
]
urlpatterns = [
    path("fights/<slug:fight_id>/gm/", include(gm_urls)),
    path("fights/<slug:fight_id>/", include(public_urls)),
    path("inbox/", inbox.inbox, name="inbox"),
    path("k/player/<slug:token>/", player.player, name="player"),
    path("k/player/<slug:token>/<slug:fight_id>/", player.player, name="player"),
    path("c/<slug:character_id>/link/", links.player_link, name="player_link"),
    path("f/<slug:forum_id>/", include(forum_urls)),
]
