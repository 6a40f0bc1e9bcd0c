"""What a form sent and where that led, kept so that a repeat can be led there too."""

import hashlib
import json
import secrets
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property

from forums.models import Receipt
from forums.saving.merging import DRAWN, Marks

KEY = "form_key"
LIFE = timedelta(days=7)
_SALT_BYTES = 16


class Repeated(Exception):  # noqa: N818 - nothing has gone wrong
    """The same request has saved already, or is saving now."""


@dataclass(frozen=True)
class Answer:
    path: str  # where the form was sent
    location: str  # where that led
    sent: Marks | None = None
    links: dict[str, str] = field(default_factory=dict)  # the secret links that it made
    user: int | None = None
    session_hash: str = ""  # only if the form signed that user in


class Sending:
    """One POST of a form, known by the key that the form was drawn with."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        # htmx sends one drawn form many times over, and could not follow a redirect.
        is_plain = request.method == "POST" and "HX-Request" not in request.headers
        # The first release gave a key to two forms, under the name "nonce".
        self.key = (request.POST.get(KEY) or request.POST.get("nonce", "")) if is_plain else ""
        self.awaits_redirect = False
        self.is_answered = False
        self.links: dict[str, str] = {}
        self._replaced: Receipt | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> "Sending":
        """One for each request, because its files are read to tell it from another."""
        sending: Sending = vars(request).setdefault("_sending", cls(request))
        return sending

    @cached_property
    def digest(self) -> str:
        """Keyed, so that a stored digest gives no way to guess a password."""
        request, skipped = self.request, {"csrfmiddlewaretoken", DRAWN}
        fields = sorted(item for item in request.POST.lists() if item[0] not in skipped)
        files = [(name, list(map(_file_digest, each))) for name, each in request.FILES.lists()]
        return _keyed("request", repr((request.get_full_path(), fields, files))).hex()

    def twin(self) -> Receipt | None:
        """The receipt of an earlier request that was the same as this one."""
        return _under(self.key).filter(request_digest=self.digest).first() if self.key else None

    def claim(self) -> Answer | None:
        """Inside a transaction, where a twin waits its turn. Gives the form's previous answer."""
        now = timezone.now()
        Receipt.objects.filter(expires__lte=now).delete()
        receipt, _is_new = Receipt.objects.select_for_update().get_or_create(
            key_digest=_key_digest(self.key), defaults={"expires": now + LIFE}
        )
        if receipt.request_digest == self.digest:
            raise Repeated
        self._replaced = receipt
        _under(self.key).update(request_digest=self.digest, sealed=b"", expires=now + LIFE)
        return unsealed(receipt, self.key)

    def answer(self, answer: Answer) -> None:
        salt = secrets.token_bytes(_SALT_BYTES)
        plain = json.dumps(asdict(answer)).encode()
        _under(self.key).update(sealed=salt + _masked(plain, self.key, salt))
        self.is_answered = True

    def give_up(self) -> None:
        """Take back a claim that was committed."""
        if self._replaced and self._replaced.sealed:
            self._replaced.save()
        else:
            _under(self.key).delete()


def answer_under(key: str) -> Answer | None:
    receipt = _under(key).first()
    return unsealed(receipt, key) if receipt else None


def unsealed(receipt: Receipt, key: str) -> Answer | None:
    sealed = bytes(receipt.sealed)
    salt, masked = sealed[:_SALT_BYTES], sealed[_SALT_BYTES:]
    return Answer(**json.loads(_masked(masked, key, salt))) if sealed else None


def _file_digest(upload: "UploadedFile[bytes]") -> str:
    content = hashlib.sha256()
    for chunk in upload.chunks():
        content.update(chunk)
    upload.seek(0)
    return content.hexdigest()


def _under(key: str) -> QuerySet[Receipt]:
    return Receipt.objects.filter(key_digest=_key_digest(key), expires__gt=timezone.now())


def _key_digest(key: str) -> str:
    return _keyed("key", key).hex()


def _masked(data: bytes, key: str, salt: bytes) -> bytes:
    """Encrypt, or decrypt. The form's key is not stored, so a leaked database opens no link."""
    stream = hashlib.shake_256(_keyed("seal", key) + salt).digest(len(data))
    return bytes(byte ^ mask for byte, mask in zip(data, stream, strict=True))


def _keyed(purpose: str, text: str) -> bytes:
    return salted_hmac(f"receipt {purpose}", text, algorithm="sha256").digest()
