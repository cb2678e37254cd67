"""Says which files have been saved, as soon as each save is complete and no sooner.

Events are only cues. What counts is the file: a slow rescan finds whatever sent no event.
"""

import hashlib
import os
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from sandbox.files.holding import is_being_written
from sandbox.files.listing import Signature, files_below, is_visible, signature, visible_files
from sandbox.files.text import is_file

RESCAN = 0.2  # s between looks at every file.
_PATIENCE = 0.3  # s that a missing, empty or unannounced file is given to finish being saved.
_HELD_OPEN = 2.0  # s of quiet after which a file that is still open counts as saved.
# Only inotify says when a writer closes a file. Elsewhere we look after a short quiet.
_QUIET = _HELD_OPEN if sys.platform == "linux" else 0.015
_HELD_RETRY = 0.01  # s between tries at a file that its editor still holds.
# Windows' observer looks for events this often. At watchdog's own 1 s, a save would be felt late.
_EVENT_POLL = 0.005 if sys.platform == "win32" else 1.0


@dataclass
class _Pending:
    signature: Signature
    due: float
    held_since: float | None = None


class _Forward(FileSystemEventHandler):
    """Only queues: an exception in a handler would kill the observer."""

    def __init__(self, queue: SimpleQueue[FileSystemEvent]) -> None:
        self._queue = queue

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in ("created", "modified", "closed", "moved", "deleted"):
            self._queue.put(event)


class Watcher:
    """Watches the files in `folders`, and those at any depth in `trees`."""

    def __init__(
        self, folders: Iterable[Path] = (), use_events: bool = True, trees: Iterable[Path] = ()
    ) -> None:
        self._events: SimpleQueue[FileSystemEvent] = SimpleQueue()
        self._observer = Observer(timeout=_EVENT_POLL) if use_events else None
        self._forward = _Forward(self._events)
        self._trees = frozenset(trees)
        self._watches: dict[Path, ObservedWatch | None] = {}
        self._known: dict[Path, Signature] = {}
        self._digests: dict[Path, bytes | None] = {}  # Of each file as it was last reported.
        self._pending: dict[Path, _Pending] = {}
        self._followed: Mapping[Path, Signature] = {}
        self._next_rescan = 0.0
        if self._observer:
            self._observer.start()
        for folder in (*self._trees, *folders):
            self.add(folder)

    def add(self, folder: Path) -> None:
        if folder not in self._watches:
            self._watches[folder] = None
            self._watch(folder)
            self._known |= self._scan(folder)

    def follow(self, files: Mapping[Path, Signature]) -> None:
        """Also report these files, whatever their suffix, in place of the last that were given.

        Each comes with how it was when it was read. It may have changed again already.
        """
        if files is not self._followed:
            for path in files.keys() - self._followed.keys():
                self._known[path] = files[path]
            for path in self._followed.keys() - files.keys():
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
        due = [path for path, pending in self._pending.items() if pending.due <= now]
        return {path for path in due if self._is_newly_saved(path, now)}

    def _is_newly_saved(self, path: Path, now: float) -> bool:
        pending, found = self._pending.pop(path), self._signature(path)
        if found != pending.signature:  # It is still being written.
            wait = _QUIET if found and found[1] and _QUIET < _PATIENCE else _PATIENCE
            self._pending[path] = _Pending(found, now + wait)
            return False
        since = now if pending.held_since is None else pending.held_since
        if found and now - since < _HELD_OPEN and is_being_written(path):
            self._pending[path] = _Pending(found, now + _HELD_RETRY, since)
            return False
        digest = _digest(path) if found else b""
        if digest is None:  # It is reported, so that a card says why, and again when it is free.
            self._pending[path] = _Pending(found, now + RESCAN, since)
        # One save can send several events, and the rescan may have found it before them.
        is_new = found != self._known.get(path) or (found and digest != self._digests.get(path))
        self._known[path], self._digests[path] = found, digest
        return bool(is_new)

    def _signature(self, path: Path) -> Signature:
        """On macOS a file that is renamed to another case answers to its old name too."""
        with suppress(OSError):
            if path not in self._followed and path not in path.parent.iterdir():
                return None
        return signature(path)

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
            self._expect(target := Path(os.fsdecode(event.dest_path)), now, 0.0)
            self._digests.pop(target, None)  # If only its name's case has changed, that is news.

    def _expect(self, path: Path, now: float, wait: float) -> None:
        if path in self._followed or (_matters(path) and self._covers(path.parent)):
            found = self._signature(path)
            unfinished = found is None or found[1] == 0
            self._pending[path] = _Pending(found, now + max(wait, _PATIENCE * unfinished))

    def _rescan(self, now: float) -> None:
        found: dict[Path, Signature] = dict.fromkeys(self._known)
        for folder in self._watches:
            self._watch(folder)
            found |= self._scan(folder)
        found |= {path: signature(path) for path in self._followed}
        for path, now_has in found.items():
            if now_has != self._known.get(path) and path not in self._pending:
                self._pending[path] = _Pending(now_has, now + _PATIENCE)

    def _scan(self, folder: Path) -> dict[Path, Signature]:
        paths = files_below(folder) if folder in self._trees else visible_files(folder)
        return {path: signature(path) for path in paths if _matters(path)}

    def _covers(self, folder: Path) -> bool:
        below = (folder.relative_to(tree) for tree in self._trees if tree in folder.parents)
        return folder in self._watches or any(
            all(is_visible(Path(name), None) for name in path.parts) for path in below
        )

    def _watch(self, folder: Path) -> None:
        if not (self._observer and self._watches[folder] is None and folder.is_dir()):
            return
        place, is_deep = folder, folder in self._trees
        for workspace in (tree.parent for tree in self._trees if sys.platform == "win32"):
            # Windows cannot delete a watched folder and make it again, as git does. So watch above.
            if folder.is_relative_to(workspace):
                place, is_deep = workspace, True
        with suppress(OSError):  # Out of inotify watches: the rescan still works.
            watch = self._observer.schedule(self._forward, str(place), recursive=is_deep)
            self._watches[folder] = watch

    def _unwatch(self, folder: Path) -> None:
        watch, self._watches[folder] = self._watches[folder], None
        if self._observer and watch and Path(watch.path) == folder:
            with suppress(KeyError, OSError):
                self._observer.unschedule(watch)


def _matters(path: Path) -> bool:
    return is_visible(path, ".py") or is_visible(path, ".toml")


def _digest(path: Path) -> bytes | None:
    """Return None if the file is locked. Any other fault is for its reader to report."""
    try:
        if not is_file(path):  # Opening a pipe would wait for ever.
            return b""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except PermissionError:
        return None
    except OSError:
        return b""
