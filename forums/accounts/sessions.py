"""Django's sessions and its backend, with the two queries of every signed-in request prepared."""

from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from forums.database.prepared import prepared
from forums.models import User


class SessionStore(db.SessionStore):
    """The class's name salts the signature of the stored sessions, so it must stay."""

    def load(self) -> dict[str, Any]:
        for stored in _sessions(self.session_key or ""):
            if stored.expire_date > timezone.now():
                return _with_our_backend(self.decode(stored.session_data))
        self._session_key = None
        return {}


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _users(user_id)), None)


def _with_our_backend(session: dict[str, Any]) -> dict[str, Any]:
    """A session of version 0.1.0 names Django's backend, and would count as signed out."""
    if session.get(BACKEND_SESSION_KEY) == "django.contrib.auth.backends.ModelBackend":
        session[BACKEND_SESSION_KEY] = f"{__name__}.{Backend.__name__}"
    return session


@prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


@prepared
def _users(user: int) -> QuerySet[User]:
    return User.objects.filter(pk=user)
