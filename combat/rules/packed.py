"""A long list in little memory. Each item is kept compressed, and unpacked when it is read."""

import io
import pickle
import zlib
from collections.abc import Sequence
from typing import Any, TypeVar, overload

from characters.rules.fighter import BaseSheet

T = TypeVar("T")


class Packed(Sequence[T]):
    """It unpickles only what it has pickled. Sheets, which every state repeats, are shared."""

    def __init__(self) -> None:
        self._items: list[bytes] = []
        self._sheets: dict[int, BaseSheet] = {}

    def append(self, item: T) -> None:
        file = io.BytesIO()
        _Packer(file, self._sheets).dump(item)
        self._items.append(zlib.compress(file.getvalue(), 1))

    def truncate(self, length: int) -> None:
        del self._items[length:]

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        item: T = _Unpacker(io.BytesIO(zlib.decompress(self._items[index])), self._sheets).load()
        return item


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, sheets: dict[int, BaseSheet]) -> None:
        super().__init__(file)
        self._sheets = sheets

    def reducer_override(self, obj: Any) -> Any:
        if not isinstance(obj, BaseSheet):
            return NotImplemented
        self._sheets[id(obj)] = obj
        return _shared_sheet, (id(obj),)


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, sheets: dict[int, BaseSheet]) -> None:
        super().__init__(file)
        self._sheets = sheets

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _shared_sheet.__name__):
            return self._sheets.__getitem__
        return super().find_class(module, name)


def _shared_sheet(key: int) -> BaseSheet:
    """Only a name in the pickle, which `_Unpacker` answers from its own sheets."""
    raise LookupError(key)
