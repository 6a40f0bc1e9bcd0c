from django.urls import include, path

from characters.views import (
    applying,
    catalogue,
    editing,
    fields,
    genders,
    grants,
    public,
    reviewing,
    roster,
    tables,
)

app_name = "characters"

forum_urls = [
    path("characters/", roster.roster, name="roster"),
    path("characters/new/", editing.new, name="new"),
    path("characters/everyone/<slug:step>/", editing.grow_everyone, name="grow_everyone"),
    path("characters/genders/", genders.genders, name="genders"),
    path("characters/table/", tables.table, name="table"),
    path("characters/table/<slug:what>.<slug:extension>", tables.download, name="download"),
    path("characters/grants/new/", grants.give, name="give"),
    path("characters/grants/", grants.journal, name="grants"),
    path("characters/grants/<int:number>/", grants.grant, name="grant"),
    path("settings/fields/", fields.fields, name="fields"),
    path("settings/fields/new/<slug:field_kind>/", fields.field_new, name="new_field"),
    path("settings/fields/<slug:field_key>/", fields.field_edit, name="field"),
    path("settings/rewards/", fields.rewards, name="rewards"),
    path("apply/", applying.apply, name="apply"),
    path("applications/", reviewing.queue, name="applications"),
    path("rules/catalogue/", public.browse, name="browse"),
    path("catalogue/", catalogue.catalogue, name="catalogue"),
    path("catalogue/new/<slug:kind>/", catalogue.entry_new, name="new_entry"),
    path("catalogue/bestiary/new/", catalogue.beast_new, name="new_beast"),
]
character_urls = [
    path("", public.detail, name="detail"),
    path("history/", public.history, name="history"),
    path("card.png", public.card, name="card"),
    path("portrait/<slug:stamp>.webp", public.portrait, name="portrait"),
    path("edit/", editing.edit, name="edit"),
    path("grow/<slug:step>/", editing.grow, name="grow"),
    path("archive/", editing.archive, name="archive"),
    path("delete/", editing.delete, name="delete"),
]
review_urls = [
    path("", reviewing.review, name="review"),
    path("portrait.webp", reviewing.portrait, name="review_portrait"),
    path("relink/", reviewing.relink, name="relink"),
]
applicant_urls = [
    path("", applying.status, name="application"),
    path("amend/", applying.amend, name="amend"),
    path("portrait.webp", applying.portrait, name="application_portrait"),
]

urlpatterns = [
    path("c/<slug:character_id>/", include(character_urls)),
    path("f/<slug:forum_id>/", include(forum_urls)),
    path("applications/<slug:application_id>/", include(review_urls)),
    path("k/application/<slug:token>/", include(applicant_urls)),
    path("catalogue/<slug:entry_id>/", catalogue.entry_edit, name="entry"),
    path("catalogue/<slug:entry_id>/delete/", catalogue.entry_remove, name="delete_entry"),
    path("bestiary/<slug:beast_id>/", catalogue.beast_edit, name="beast"),
    path("bestiary/<slug:beast_id>/delete/", catalogue.beast_remove, name="delete_beast"),
]
