"""Text as editors really save it, and writes that cannot leave half a file."""

import codecs
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from sandbox.files.problems import SandboxError

MAX_FILE_BYTES = 16 * 1024 * 1024

# UTF-32 first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def is_file(path: Path) -> bool:
    """Say no, rather than raise, for a name that the system cannot take."""
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise SandboxError(f"cannot be read: {error.strerror or error}", path) from None
    if len(data) > limit:
        raise SandboxError(f"is larger than the limit of {limit // 1024**2} MB", path)
    return data


def encoding_of(data: bytes) -> str:
    r"""Name the encoding that `data` was saved in.

    >>> encoding_of("café".encode("cp1252")), encoding_of("a = 1".encode("utf-16-be"))
    ('cp1252', 'utf-16-be')
    """
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) > 1 and data[:2].count(0) == 1:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes, path: Path | None = None) -> str:
    """Return the text of a file, with every kind of line ending as a newline."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise SandboxError("is not a text file in UTF-8, UTF-16 or Windows-1252", path)
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new."""
    target = path.resolve()  # Write through a symbolic link, not over it.
    scratch = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise SandboxError(f"cannot be written: {error.strerror or error}", path) from None


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Return the first of stem, stem-2, stem-3 and so on that does not exist."""
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def spelling(word: str) -> str:
    """Reduce a name to what matters when comparing it: no case and no separators.

    >>> spelling("Top_Down") == spelling("top-down") == spelling("topdown")
    True
    """
    return re.sub(r"[\s_-]", "", word.casefold())


def find_name(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` spells, preferring an exact match."""
    names = list(names)
    if word in names:
        return word
    wanted = spelling(word)
    return next((name for name in names if spelling(name) == wanted), None)
