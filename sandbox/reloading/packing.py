"""Copies state so that it can come back later: after a rewind, under new code, in a new level.

State is pickled in memory, never to a file. Whatever belongs to the running simulation or to
the user's code is stored by name, and looked up afresh on the way back.
"""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from itertools import chain, repeat
from operator import attrgetter, is_
from types import FunctionType, ModuleType
from typing import Any

from sandbox.reloading.failure import PACKAGE_PREFIX

Link = tuple[Any, ...]
_PIECE = 4096  # bytes


@dataclass(frozen=True, slots=True, eq=False)
class Packed:
    pieces: tuple[bytes, ...]  # Of the pickle.
    kept: list[object]  # What is not copied: classes, functions and `Shared` values.

    def is_same(self, other: Packed) -> bool:
        return self.pieces == other.pieces and all(map(is_, self.kept, other.kept))

    def sharing(self, earlier: Packed) -> Packed:
        """Return an equal copy that uses the earlier one's pieces wherever they are the same.

        The timeline keeps a copy for every tick, and a large table must not be in each of them.
        """
        if self.is_same(earlier):
            return earlier
        pairs = zip(self.pieces, chain(earlier.pieces, repeat(b"")), strict=False)
        return Packed(tuple(old if old == new else new for new, old in pairs), self.kept)

    def bytes_beyond(self, earlier: Packed | None) -> int:
        """Return about how much memory it takes, apart from what it shares with the earlier one."""
        if self is earlier:
            return 0
        before = chain(earlier.pieces if earlier else (), repeat(b""))
        pairs = zip(self.pieces, before, strict=False)
        return sum(8 + (len(new) if new is not old else 0) for new, old in pairs)


class _Pieces(list[bytes]):
    """What a pickler writes to. A large array is one write, so its pieces never shift."""

    def write(self, data: Any) -> None:
        view = data.raw() if isinstance(data, pickle.PickleBuffer) else memoryview(data)
        self.extend(bytes(view[at : at + _PIECE]) for at in range(0, len(view), _PIECE))


class Shared:
    """Wraps a value that is to be kept as it is, not copied."""

    def __init__(self, value: object) -> None:
        self.value = value


class Packer:
    def __init__(
        self, link_to: Callable[[object], Link | None], follow: Callable[..., object]
    ) -> None:
        self.package = ""  # Where the user's code is now.
        self.link_to = link_to
        self.follow = follow

    def pack(self, value: object) -> Packed:
        pickler = _Pickler(pieces := _Pieces(), self)
        pickler.dump(value)
        return Packed(tuple(pieces), pickler.kept)

    def packs_alike(self, a: object, b: object) -> bool:
        """Compare two values of any type, even one whose `==` gives an array or is missing."""
        try:
            return self.pack(a).is_same(self.pack(b))
        except Exception:
            return False

    def unpack(self, packed: Packed) -> Any:
        return _Unpickler(packed, self).load()


def _follow_link(*link: object) -> None:
    """Stands in a pickle for the unpickler's own method."""


class _Pickler(pickle.Pickler):
    def __init__(self, pieces: _Pieces, packer: Packer) -> None:
        super().__init__(pieces, pickle.HIGHEST_PROTOCOL)
        self.packer = packer
        self.kept: list[object] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Enum) and value.name in type(value).__members__:
            return getattr, (type(value), value.name)
        if isinstance(value, type | FunctionType) and "<" not in value.__qualname__:
            if not value.__module__.startswith(PACKAGE_PREFIX):
                return NotImplemented
            self.kept.append(value)
            file = value.__module__.partition(".")[2]
            return _follow_link, ("code", file, value.__qualname__, len(self.kept) - 1)
        if isinstance(value, type | FunctionType | ModuleType | Shared):
            self.kept.append(value.value if isinstance(value, Shared) else value)
            return _follow_link, ("kept", len(self.kept) - 1)
        link = self.packer.link_to(value)
        return NotImplemented if link is None else (_follow_link, link)


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: Packed, packer: Packer) -> None:
        super().__init__(io.BytesIO(b"".join(packed.pieces)))
        self.packed = packed
        self.packer = packer

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _follow_link.__name__):
            return self._follow
        return super().find_class(module, name)

    def _follow(self, kind: str, *link: Any) -> object:
        if kind == "kept":
            return self.packed.kept[link[0]]
        if kind == "code":
            file, name, index = link
            try:
                return attrgetter(name)(sys.modules[f"{self.packer.package}.{file}"])
            except (AttributeError, KeyError):  # It has no such name now, so the old one serves.
                return self.packed.kept[index]
        return self.packer.follow(kind, *link)
