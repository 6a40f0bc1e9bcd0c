from django.urls import include, path

from forums.views import forums, pastimes, post_style, rules, rules_text, team

app_name = "forums"

team_urls = [
    path("", team.team, name="team"),
    path("leave/", team.leave, name="leave"),
    path("<slug:membership_id>/remove/", team.remove, name="remove_gm"),
    path("<slug:membership_id>/hand-over/", team.hand_over, name="hand_over"),
    path("invitations/<slug:invitation_id>/revoke/", team.revoke, name="revoke_invitation"),
]

urlpatterns = [
    path("forums/new/", forums.create, name="new"),
    path("f/<slug:forum_id>/rules/", rules.rules, name="rules"),
    path("f/<slug:forum_id>/rules/text/", rules_text.edit, name="rules_text"),
    path("f/<slug:forum_id>/between/", pastimes.pastimes, name="pastimes"),
    path("f/<slug:forum_id>/settings/", forums.edit, name="settings"),
    path("f/<slug:forum_id>/settings/delete/", forums.delete, name="delete"),
    path("f/<slug:forum_id>/posts/", post_style.post_style, name="post_style"),
    path("f/<slug:forum_id>/posts/test/", post_style.trial, name="test_post"),
    path("f/<slug:forum_id>/team/", include(team_urls)),
]
