"""Says which files have been saved, as soon as each save is complete and no sooner.

Events are only cues. What counts is the file: a slow rescan finds whatever sent no event.
"""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from sandbox.files.listing import is_visible

RESCAN = 0.2  # s between looks at every file.
_PATIENCE = 0.3  # s that a missing, empty or unannounced file is given to finish being saved.
_HELD_OPEN = 2.0  # s of quiet after which a file that is still open counts as saved.
# Only inotify says when a writer closes a file. Elsewhere a short quiet has to do.
_QUIET = _HELD_OPEN if sys.platform == "linux" else 0.015

Signature = tuple[int, int, int] | None  # Modified time, size and inode; None if it is missing.


@dataclass
class _Pending:
    signature: Signature
    due: float


class _Forward(FileSystemEventHandler):
    """Only queues: an exception in a handler would kill the observer."""

    def __init__(self, queue: SimpleQueue[FileSystemEvent]) -> None:
        self._queue = queue

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in ("created", "modified", "closed", "moved", "deleted"):
            self._queue.put(event)


class Watcher:
    def __init__(self, folders: Iterable[Path], use_events: bool = True) -> None:
        self._events: SimpleQueue[FileSystemEvent] = SimpleQueue()
        self._observer = Observer() if use_events else None
        self._watches: dict[Path, ObservedWatch | None] = {}
        self._known: dict[Path, Signature] = {}
        self._pending: dict[Path, _Pending] = {}
        self._followed: frozenset[Path] = frozenset()
        self._next_rescan = 0.0
        if self._observer:
            self._observer.start()
        for folder in folders:
            self.add(folder)

    def add(self, folder: Path) -> None:
        if folder not in self._watches:
            self._watches[folder] = None
            self._watch(folder)
            self._known |= _scan(folder)

    def follow(self, files: frozenset[Path]) -> None:
        """Also report these files, whatever their suffix, in place of the last that were given."""
        if files is not self._followed:
            for path in files - self._followed:
                self._known.setdefault(path, _signature(path))
            for path in self._followed - files:
                if not _matters(path):
                    del self._known[path]
                    self._pending.pop(path, None)
            self._followed = files

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join(timeout=1)

    def saved(self) -> set[Path]:
        """Return the files saved or deleted since the last call. Call it once a frame."""
        now = time.monotonic()
        while not self._events.empty():
            self._note(self._events.get(), now)
        if now >= self._next_rescan:
            self._next_rescan = now + RESCAN
            self._rescan(now)
        ready = set()
        for path, pending in list(self._pending.items()):
            if pending.due > now:
                continue
            if (signature := _signature(path)) != pending.signature:
                self._pending[path] = _Pending(signature, now + _PATIENCE)
                continue
            del self._pending[path]
            if signature or self._known.get(path):
                ready.add(path)
            self._known[path] = signature
        return ready

    def _note(self, event: FileSystemEvent, now: float) -> None:
        source = Path(os.fsdecode(event.src_path))
        if event.is_directory:
            if event.event_type in ("deleted", "moved") and source in self._watches:
                self._unwatch(source)  # The watch is dead, even if the folder comes back.
            return
        # A file that is moved in from another folder is "created", and no one will close it.
        waits = {"closed": 0.0, "modified": _QUIET, "created": min(_QUIET, 0.02)}
        self._expect(source, now, waits.get(event.event_type, _PATIENCE))
        if event.event_type == "moved" and event.dest_path:
            self._expect(Path(os.fsdecode(event.dest_path)), now, 0.0)

    def _expect(self, path: Path, now: float, wait: float) -> None:
        if _matters(path) or path in self._followed:
            signature = _signature(path)
            unfinished = signature is None or signature[1] == 0
            self._pending[path] = _Pending(signature, now + max(wait, _PATIENCE * unfinished))

    def _rescan(self, now: float) -> None:
        found: dict[Path, Signature] = dict.fromkeys(self._known)
        for folder in self._watches:
            self._watch(folder)
            found |= _scan(folder)
        found |= {path: _signature(path) for path in self._followed}
        for path, signature in found.items():
            if signature != self._known.get(path) and path not in self._pending:
                self._pending[path] = _Pending(signature, now + _PATIENCE)

    def _watch(self, folder: Path) -> None:
        if self._observer and self._watches[folder] is None and folder.is_dir():
            with suppress(OSError):  # Out of inotify watches: the rescan still works.
                self._watches[folder] = self._observer.schedule(_Forward(self._events), str(folder))

    def _unwatch(self, folder: Path) -> None:
        watch, self._watches[folder] = self._watches[folder], None
        if self._observer and watch:
            with suppress(KeyError, OSError):
                self._observer.unschedule(watch)


def _matters(path: Path) -> bool:
    return is_visible(path, ".py") or is_visible(path, ".toml")


def _signature(path: Path) -> Signature:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _scan(folder: Path) -> dict[Path, Signature]:
    try:
        return {path: _signature(path) for path in folder.iterdir() if _matters(path)}
    except OSError:
        return {}
