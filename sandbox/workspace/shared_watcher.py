"""One watcher for a workspace, however many characters a host game makes from it."""

import threading
from collections.abc import Iterable
from pathlib import Path
from weakref import WeakSet

from sandbox.workspace.watcher import Watcher

_lock = threading.RLock()  # A host may step its spaces on several threads.
_shared: dict[Path, tuple[Watcher, "WeakSet[Subscription]"]] = {}


class Subscription:
    """One reader of a workspace's saves. The last to close stops the watcher's threads."""

    def __init__(self, modules: Path, folders: Iterable[Path]) -> None:
        self._key = modules
        self._unread: set[Path] = set()
        with _lock:
            if modules not in _shared:
                _shared[modules] = Watcher(trees=[modules]), WeakSet()
            self._watcher, self._readers = _shared[modules]
            self._readers.add(self)
            for folder in folders:
                self._watcher.add(folder)

    def saved(self) -> set[Path]:
        """Return the files saved or deleted since this reader last asked."""
        with _lock:
            if saved := self._watcher.saved():
                for reader in self._readers:
                    reader._unread |= saved
            unread, self._unread = self._unread, set()
        return unread

    def close(self) -> None:
        with _lock:
            if self in self._readers:
                self._readers.remove(self)
                if not self._readers:
                    del _shared[self._key]
                    self._watcher.close()
