from urllib.parse import urljoin

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from forums.accounts.access import managed_forum
from forums.forms.post_style import PostStyleForm, TrialForm
from forums.http import SignedInRequest, absolute_url, is_at_home
from forums.markup.posts import publish
from forums.markup.sample import sample_post
from forums.markup.trial import FEATURE_LABELS, trial_post
from forums.saving import saving
from forums.services.post_style import post_style_set

# The test post needs some link and some picture, which does not have to load.
EXAMPLE_SITE = "https://example.org/"


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def post_style(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        merge = save.merge(PostStyleForm(None, forum.style))
        form = PostStyleForm(merge.data, forum.style)
        if form.is_valid() and save.may_go_on and not request.htmx:
            post_style_set(forum=forum, style=form.style())
            page = "forums:test_post" if "test" in request.POST else "forums:post_style"
            return save.done(page, forum_id, say=_("The post style is saved."))

    style = form.style()
    with translation.override(forum.language):
        sample = sample_post(style, forum.name, absolute_url(request, forum.get_absolute_url()))
    context = {
        "forum": forum,
        "is_gm": True,
        "form": form,
        "merge": merge,
        "engine": style.engine,
        "switched_off": [FEATURE_LABELS[feature] for feature in style.switched_off],
        "parts": publish([sample], style),
    }
    return render(request, "forums/post_style.html" + ("#sample" if request.htmx else ""), context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def trial(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    with saving(request, forum) as save:
        style = forum.style
        merge = save.merge(TrialForm(None, style))
        form = TrialForm(merge.data, style)
        if save.may_go_on and form.is_valid():
            post_style_set(forum=forum, style=form.style())
            news = _("Saved. Posts will use only what you ticked.")
            return save.done("forums:post_style", forum_id, say=news)

    site = EXAMPLE_SITE if is_at_home(request) else absolute_url(request, reverse("home"))
    # In the GM's language, not the forum's: its labels must match the boxes beside it.
    post = trial_post(style.dialect, link=site, image=urljoin(site, static("icon.svg")))
    context = {
        "forum": forum,
        "is_gm": True,
        "form": form,
        "merge": merge,
        "engine": style.engine,
        "parts": [post],
    }
    return render(request, "forums/test_post.html", context)
