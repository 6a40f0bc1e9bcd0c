from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_safe

from characters.sheets.forms import Upload
from characters.sheets.portraits import picture_bytes
from forumfight.look.forms import LookForm
from forumfight.look.services import look_set
from forums import colours
from forums.accounts.access import managed_forum
from forums.http import SignedInRequest
from forums.models import Forum
from forums.saving import Shown, saving

A_MONTH = 30 * 24 * 60 * 60  # and not for good, because a later version may mix other shades


@require_http_methods(["GET", "POST"])
@login_required
def edit(request: SignedInRequest, forum_id: str) -> HttpResponse:
    forum = managed_forum(request, forum_id)
    file = request.FILES.get("banner")
    upload = Upload.read(file, "banners") if file else None
    with saving(request, forum) as save:
        merge = save.merge(LookForm(forum), shown=lambda: _shown(forum))
        form = LookForm(forum, merge.data, upload)
        if form.is_valid() and form.new_banner() is not None and merge.has_news_of("banner"):
            form.add_error("banner", _("The banner has been changed meanwhile. Look at it first."))
        if save.may_go_on and form.is_valid():
            look_set(
                forum=forum,
                accent=form.cleaned_data["accent"],
                banner_part=form.cleaned_data["banner_part"],
                banner=form.new_banner(),
            )
            return save.done("look:edit", forum_id, say=_("The look is saved."))
    if upload and "banner" not in form.errors:
        form.add_error("banner", _("Choose the picture again: a browser does not keep it."))
    context = {"forum": forum, "is_gm": True, "form": form, "merge": merge}
    return render(request, "look/edit.html", context)


def _shown(forum: Forum) -> dict[str, Shown]:
    words = _("A new banner") if forum.banner else _("The banner is removed")
    return {"banner": Shown(_("Banner"), words, stamp=forum.banner_stamp)}


@require_safe
@cache_control(public=True, max_age=A_MONTH)
def accent(request: HttpRequest, digits: str) -> HttpResponse:
    """A style sheet, because the content security policy allows no styles inside a page."""
    colour = colours.colour_in(digits)
    if not colour:
        raise Http404
    shades = {
        "light": colours.shades(colour, colours.LIGHT),
        "dark": colours.shades(colour, colours.DARK),
        "middle": colours.middle(colour),
    }
    return HttpResponse(render_to_string("look/accent.css", shades), content_type="text/css")


@require_safe
def banner(request: HttpRequest, forum_id: str, stamp: str) -> HttpResponse:
    forum = get_object_or_404(Forum, public_id=forum_id)
    picture = picture_bytes(forum.banner.name)
    if not picture:
        raise Http404
    # An address from before a new banner still answers, but not for good.
    kept = "private, max-age=31536000, immutable" if stamp == forum.banner_stamp else "no-cache"
    headers = {"Cache-Control": kept, "X-Robots-Tag": "noindex"}
    return HttpResponse(picture, content_type="image/webp", headers=headers)
