"""A cache for pieces of pages, which are never changed and so need no pickling."""

import time
from collections import OrderedDict
from threading import Lock
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache

# Each thread has a backend of its own, and all share these.
_kept: OrderedDict[object, tuple[Any, float | None]] = OrderedDict()
_lock = Lock()


class PieceCache(BaseCache):
    """In the process's memory. A key is anything hashable, and the longest unused goes first."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.most = params["OPTIONS"]["MAX_ENTRIES"]

    def get(self, key: object, default: Any = None, version: int | None = None) -> Any:
        with _lock:
            if (found := _kept.get(key)) is None:
                return default
            _kept.move_to_end(key)
        piece, expires = found
        return piece if expires is None or time.time() < expires else default

    def set(
        self, key: object, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        with _lock:
            _kept[key] = value, self.get_backend_timeout(timeout)
            if len(_kept) > self.most:
                _kept.popitem(last=False)

    def clear(self) -> None:
        with _lock:
            _kept.clear()
