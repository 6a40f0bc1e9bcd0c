"""The block in which a view saves a form."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode

from forums.accounts.sign_in_limits import remember_browser
from forums.http import posted
from forums.models import User
from forums.saving.merging import DRAWN, Marks, Merge, Shown, Source, marks_from
from forums.saving.receipts import Answer, Sending, answer_under

MADE = "made"


class Save:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.sending = Sending.of(request)
        self.is_asked = request.method == "POST" and "preview" not in request.POST
        self.is_done = False
        self.says = ""
        self.previous: Answer | None = None
        self._merge: Merge | None = None

    @property
    def may_go_on(self) -> bool:
        """The user asks to save, and has no conflict to settle first."""
        return self.is_asked and not (self._merge and self._merge.conflicts)

    def merge(
        self,
        *sources: Source,
        shown: Callable[[], Mapping[str, Shown]] = dict,
        as_typed: bool = False,
    ) -> Merge:
        """`as_typed` takes the form whole, as when nothing is stored yet."""
        base = None if as_typed else self._base()
        self._merge = Merge(sources, posted(self.request), base=base, shown=shown)
        return self._merge

    def done(
        self, to: Any, *args: Any, say: str = "", signs_in: User | None = None
    ) -> HttpResponse:
        """Keep what was written, and lead on as `redirect` does. A repeat is led there too."""
        response = redirect(to, *args)
        self.says = say
        if signs_in:
            sign_in(self.request, response, signs_in)
        self._keep(response["Location"], signs_in=signs_in)
        return response

    def done_with_links(self, links: Mapping[str, str], *, page: str = "") -> HttpResponse | None:
        """Lead to the page that shows these secret links, where `links_made` finds them again.

        A form with no key can have no such page. It gets None, and the view shows them at once.
        """
        location = f"{page or self.request.path}?{urlencode({MADE: self.sending.key})}"
        self._keep(location, links=links)
        self.sending.links = dict(links)
        return redirect(location) if self.sending.key else None

    def _base(self) -> Marks | None:
        drawn = marks_from(self.request.POST.get(DRAWN, ""))
        # After Back, the page shows what it sent last time, so changes count from there.
        if drawn is not None and self.previous and self.previous.path == self.request.path:
            return self.previous.sent or drawn
        return drawn

    def _keep(
        self, location: str, *, links: Mapping[str, str] | None = None, signs_in: User | None = None
    ) -> None:
        self.is_done = True
        if self.sending.key:
            answer = Answer(
                path=self.request.path,
                location=location,
                sent=self._merge.sent if self._merge else None,
                links=dict(links or {}),
                user=self.request.user.pk,
                session_hash=signs_in.get_session_auth_hash() if signs_in else "",
            )
            self.sending.answer(answer)


@contextmanager
def saving(request: HttpRequest, *rows: Model) -> Iterator[Save]:
    """One transaction, with `rows` locked and read afresh. Without `done`, it is rolled back.

    A GET or a preview takes no lock. On SQLite every other writer waits for this block, so hash
    passwords and decode pictures before it, and render after it.
    """
    save = Save(request)
    if not save.is_asked:
        yield save
        return
    has_key = bool(save.sending.key and save.sending.digest)  # Files are read before the lock.
    with transaction.atomic():
        if has_key:
            save.previous = save.sending.claim()
        for row in rows:
            _lock(row)
        yield save
        if not save.is_done:
            transaction.set_rollback(True)
    if save.says:  # Only now, because the commit itself can fail.
        messages.success(request, save.says)


@contextmanager
def saving_slowly(request: HttpRequest) -> Iterator[Save]:
    """For a long job with its own transactions. The receipt is taken first, filled in last."""
    save = Save(request)
    has_key = bool(save.is_asked and save.sending.key and save.sending.digest)
    if has_key:
        with transaction.atomic():
            save.previous = save.sending.claim()
    try:
        yield save
    finally:
        if has_key and not save.is_done:
            save.sending.give_up()
    if save.says:
        messages.success(request, save.says)


@contextmanager
def saving_until_redirect(request: HttpRequest) -> Iterator[None]:
    """For code that cannot know where its view will lead. The view's redirect fills the receipt."""
    sending = Sending.of(request)
    with transaction.atomic():
        if sending.key:
            sending.claim()
        yield
    sending.awaits_redirect = bool(sending.key)


def links_made(request: HttpRequest) -> dict[str, str]:
    """The paths of the secret links that this user's form has just made. Some may be dead now."""
    if request.method == "POST":
        return Sending.of(request).links
    answer = answer_under(request.GET[MADE]) if MADE in request.GET else None
    if answer and answer.user == request.user.pk and answer.location.startswith(f"{request.path}?"):
        return answer.links
    return {}


def sign_in(request: HttpRequest, response: HttpResponse, user: User) -> None:
    login(request, user)
    remember_browser(response, user.username)


def _lock(row: Model) -> None:
    if row.pk is None:
        return
    try:
        row.refresh_from_db(from_queryset=row._meta.base_manager.select_for_update(no_key=True))
    except ObjectDoesNotExist:
        raise Http404 from None
