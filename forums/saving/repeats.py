"""Answering a form that has been sent before, without running its view."""

import time
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth import HASH_SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from forums.models import User
from forums.saving.receipts import Answer, Repeated, Sending, unsealed
from forums.saving.saves import sign_in

PATIENCE = 15  # seconds for which a repeat waits on a long job
PAUSE = 0.25


class RepeatedForms:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code in {400, 413}:  # Its form cannot be read.
            return response
        sending = Sending.of(request)
        if sending.awaits_redirect and response.status_code == 302:
            sending.answer(Answer(path=request.path, location=response["Location"]))
        elif sending.awaits_redirect:
            sending.give_up()
        elif response.status_code < 500:
            # A twin may have saved meanwhile, so that this one found its name or its link taken.
            return _as_before(request) or response
        return response

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        return _as_before(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Repeated):
            return _as_before(request) or _busy(request)
        return None


def _as_before(request: HttpRequest) -> HttpResponse | None:
    sending, patience = Sending.of(request), time.monotonic() + PATIENCE
    while not sending.is_answered and (twin := sending.twin()):
        if answer := unsealed(twin, sending.key):
            sending.is_answered = True
            return _lead_on(request, answer)
        if time.monotonic() > patience:
            return _busy(request)
        time.sleep(PAUSE)
    return None


def _lead_on(request: HttpRequest, answer: Answer) -> HttpResponse:
    response = redirect(answer.location)
    if answer.session_hash:
        _sign_in_again(request, response, answer)
    elif not answer.links:
        list(messages.get_messages(request))  # Drop what the view said on finding it done.
        messages.info(request, _("This is done already. Sending it again changed nothing."))
    return response


def _sign_in_again(request: HttpRequest, response: HttpResponse, answer: Answer) -> None:
    """The browser dropped the first answer, and its cookie. The repeat has the password too."""
    user = User.objects.filter(pk=answer.user or 0).first()
    if (
        user
        and getattr(request, "csrf_processing_done", False)
        and user.get_session_auth_hash() == answer.session_hash
        and request.session.get(HASH_SESSION_KEY) != answer.session_hash
    ):
        sign_in(request, response, user)


def _busy(request: HttpRequest) -> HttpResponse:
    Sending.of(request).is_answered = True
    context = {
        "title": _("Still working on it"),
        "text": _("The server has this form already and is not done yet. Look again in a minute."),
    }
    return render(request, "error.html", context, status=409)
