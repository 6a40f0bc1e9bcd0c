"""From the addresses of a forum's threads to their latest posts."""

import threading
from collections.abc import Mapping
from contextlib import nullcontext
from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from forums.accounts import throttle
from forums.accounts.admission import needs_account
from forums.errors import Refusal, refusals_at
from forums.models import Forum, User
from forums.threads.hosts import Url
from forums.threads.posts import Fetched, Thread

READS_A_MINUTE = 10  # by one GM
SITE_READS_A_MINUTE = 30  # of one site, by everybody
# Slow forums must not hold all of the server's threads.
_AT_ONCE = threading.BoundedSemaphore(2)


def thread_of(forum: Forum, address: str) -> Thread:
    """It connects nowhere."""
    url = Url.read(address)
    if not forum.url:
        refusal = _(
            "Threads are read only from the forum's own site. "
            "Fill in “Address of the forum” in the forum's settings: %(url)s"
        )
        raise Refusal(refusal % {"url": f"{url.scheme}://{url.authority}"})
    own = Url.read(forum.url)
    if url.site != own.site:
        refusal = _(
            "The thread is on %(host)s, but the forum's address is %(own)s. "
            "Correct the thread's link, or the address in the forum's settings."
        )
        raise Refusal(refusal % {"host": url.authority, "own": own.authority})
    return Thread.at(url)


def fetch_threads(threads: Mapping[str, Thread], *, user: User, since: datetime) -> list[Fetched]:
    """Each thread's posts, back to `since` if the forum gives them. Hold no lock meanwhile.

    A thread's key, unless it is empty, stands before a refusal that concerns it.
    """
    if user.is_guest:  # Or anybody could make the server connect to a site, and leave no name.
        raise needs_account()
    # The HTTP client and the parsers take memory that most servers never need.
    from forums.threads import mybb, phpbb
    from forums.threads.client import Client

    forum = next(iter(threads.values())).url
    limits = {f"user:{user.pk}": READS_A_MINUTE, f"site:{forum.site}": SITE_READS_A_MINUTE}
    for key, limit in limits.items():
        if not throttle.allow(f"threads:{key}", limit=limit, per=timedelta(minutes=1)):
            raise Refusal(_("The forum has been read too often. Wait a minute."))
    if not _AT_ONCE.acquire(blocking=False):
        raise Refusal(_("The server is busy reading other threads. Try again in a few seconds."))
    try:
        client, engines = Client(forum), {"mybb": mybb.fetch, "phpbb": phpbb.fetch}
        fetched = []
        for name, thread in threads.items():
            with refusals_at(name) if name else nullcontext():
                fetched.append(engines[thread.engine](client, thread, since))
        return fetched
    finally:
        _AT_ONCE.release()
