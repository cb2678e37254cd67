"""Opens the files that a map is made from, within limits, and remembers which they were."""

import os
import re
from pathlib import Path, PureWindowsPath

from sandbox.files.listing import Signature, signature
from sandbox.files.problems import SandboxError, shorten
from sandbox.files.text import decode, is_file, read_bytes

MAX_MAP_BYTES = 64 * 1024 * 1024  # For a map and all that it refers to, images apart.


class Sources:
    def __init__(self) -> None:
        self.files: dict[Path, Signature] = {}  # Missing ones too: making one is a change.
        self._bytes_read = 0
        self._located: dict[tuple[str, Path], Path] = {}

    def note(self, path: Path) -> None:
        """Note how a file is before it is read, so that any later change is seen to be one."""
        if path not in self.files:
            self.files[path] = signature(path)

    def text(self, path: Path) -> str:
        self.note(path)
        if not is_file(path):  # Opening a pipe would wait for ever.
            raise SandboxError("is missing, or is not an ordinary file", path)
        data = read_bytes(path, MAX_MAP_BYTES)
        self._bytes_read += len(data)
        if self._bytes_read > MAX_MAP_BYTES:
            limit = f"{MAX_MAP_BYTES // 1024**2} MB"
            raise SandboxError(f"takes the map's files past their limit of {limit} in all", path)
        return decode(data, path)

    def locate(self, written: str, holder: Path) -> Path:
        """Return the file that `holder` refers to, whether or not it is there."""
        if (written, holder) not in self._located:
            self._located[written, holder] = _locate(written, holder.parent)
        self.note(path := self._located[written, holder])
        return path

    def require(self, what: str, written: str, holder: Path) -> Path:
        if not is_file(path := self.locate(written, holder)):
            raise SandboxError(
                f"its {what} {shorten(written, 120)!r} is missing, or is not an ordinary file",
                holder,
            )
        return path


def _locate(written: str, folder: Path) -> Path:
    """Maps made on Windows have backslashes, drive letters, and names in the wrong case."""
    written = re.sub(r"[\\\0]", "/", written)
    path = folder / written
    if not is_file(path) and (foreign := PureWindowsPath(written)).anchor:
        path = folder / foreign.name
    if not is_file(path):
        try:
            alike = (p for p in path.parent.iterdir() if p.name.lower() == path.name.lower())
            path = next(alike, path)
        except OSError:
            pass
    return Path(os.path.realpath(path))
