from django.urls import reverse

from forums.limits import MAX_NAME
from tests.factories.characters import (
    ApplicationFactory,
    BeastFactory,
    CharacterFactory,
    EntryFactory,
)
from tests.factories.forums import ForumFactory

WIDEST = "Щ" * MAX_NAME


def test_the_widest_name_never_makes_a_phone_scroll_sideways(phone, sign_in, gm):
    forum = ForumFactory(owner=gm, system="wolves", name=WIDEST, language="ru")
    move = EntryFactory(forum=forum, name=WIDEST)
    named = {"forum": forum, "name": WIDEST, "entries": [move]}
    wolf = CharacterFactory(**named, player_name=WIDEST)
    application = ApplicationFactory(forum=forum, name=WIDEST, player_name=WIDEST, wishes=WIDEST)
    pages = {
        forum: (
            *("characters:roster", "characters:applications", "characters:catalogue"),
            *("characters:table", "forums:rules", "forums:settings", "forums:delete"),
        ),
        wolf: ("characters:detail", "characters:edit", "characters:history"),
        move: ("characters:entry",),
        BeastFactory(**named): ("characters:beast",),
        application: ("characters:review",),
    }
    urls = [reverse(page, args=[row.public_id]) for row in pages for page in pages[row]]
    urls += [
        reverse("characters:grow", args=[wolf.public_id, "title"]),
        reverse(
            "characters:new_entry", args=[forum.public_id, "move"], query={"for": wolf.public_id}
        ),
    ]
    sign_in(phone, gm)
    too_wide = []
    for url in urls:
        assert phone.goto(url).ok
        if phone.evaluate("document.documentElement.scrollWidth") > 360:
            too_wide.append(url)
    assert too_wide == []
