"""A character file, with the changes that have been made to it and not yet saved."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sandbox.files.problems import SandboxError, did_you_mean, unknown
from sandbox.files.text import find_name, read_text
from sandbox.files.toml import TomlFile
from sandbox.files.toml_lines import Address
from sandbox.files.toml_writer import write_edits
from sandbox.motor.config import CORE_KEYS, SECTIONS
from sandbox.motor.parameters import Param
from sandbox.motor.presentation import PRESENTATION, PRESENTATION_KEYS
from sandbox.motor.slot import module_keys
from sandbox.presentation.keys import ANIMATIONS, FRAME, SHEET, SOUNDS, text_key
from sandbox.reloading.library import Library

Edits = dict[str, Any]  # None stands for "whatever the default is".


def all_keys(library: Library) -> dict[str, Param]:
    """Return every key that has a row in the tuning panel, the motor's and the modules'."""
    return (
        CORE_KEYS
        | PRESENTATION_KEYS
        | {
            f"modules.{name}.{key}": declared
            for name, cls in library.classes.items()
            for key, declared in module_keys(cls).items()
        }
    )


def find_key(written: str, keys: Mapping[str, Param]) -> tuple[str, Callable[[Any], Any]] | None:
    """Return a key's proper spelling and the check for its values, if there is such a key."""
    key = written if written in keys else find_name(written, keys)
    return (key, keys[key].check) if key else text_key(written)


def check_setting(library: Library, written: str, value: object) -> tuple[str, Any]:
    """Return a key's proper spelling and its checked value. Text is read as in a file."""
    keys = all_keys(library)
    found = find_key(written, keys) or find_key(f"modules.{written}", keys)
    if found is None:
        raise SandboxError(f"unknown key {written!r}{did_you_mean(written, [*keys, SHEET])}")
    key, check = found
    try:
        return key, check(literal(value))
    except ValueError as error:
        raise SandboxError(f"{key}: {error}") from None


def literal(value: object) -> object:
    """Read text as a file would. Anything else stays as it is."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for read in (int, float, lambda text: tomllib.loads(f"v = {text[:200]}")["v"]):
        try:
            return read(text)
        except (ValueError, RecursionError):
            continue
    return text


class Character:
    def __init__(self, path: Path, library: Library) -> None:
        self.path = path
        self.saved: dict[str, Any] = {}
        self.edits: Edits = {}
        self.displaced: Edits = {}  # Edits that the last reading of the file replaced.
        self.warnings: list[str] = []
        self._history: list[Edits] = []
        self._library = library
        self.reread()

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def values(self) -> dict[str, Any]:
        return {key: v for key, v in (self.saved | self.edits).items() if v is not None}

    def reread(self, lenient: bool = False) -> set[str]:
        """Take in the file as it is now, and return the keys that changed in it.

        Where an unsaved edit meets a newer one in the file, the file wins and `undo` has the other.
        """
        file = TomlFile(read_text(self.path), self.path)
        before, (self.saved, self.warnings) = self.saved, self._read(file, lenient)
        self._file = file
        changed = {key for key in before | self.saved if before.get(key) != self.saved.get(key)}
        for past in self._history:  # Undo is for the panel's edits, never for the file's.
            past |= {key: self.saved.get(key) for key in changed}
        self.displaced = {k: v for k, v in self.edits.items() if k in changed and k in self.saved}
        if self.displaced:
            self.remember()
            self.edits = {k: v for k, v in self.edits.items() if k not in self.displaced}
        return changed

    def match_modules(self) -> None:
        """Follow a change in the modules. What no longer fits one is a warning, and is kept."""
        self.saved, self.warnings = self._read(self._file, lenient=True)

    def _read(self, file: TomlFile, lenient: bool) -> tuple[dict[str, Any], list[str]]:
        values: dict[str, Any] = {}
        warnings: list[str] = []
        keys = all_keys(self._library)
        for prefix, address, table in self._tables(file, warnings):
            own = {key: each for key, each in keys.items() if key.rpartition(".")[0] == prefix}
            for written, value in table.items():
                try:
                    if (found := find_key(f"{prefix}.{written}", own)) is None:
                        known = [*own, *[SHEET, FRAME, ANIMATIONS] * (prefix == "look")]
                        names = (key.rpartition(".")[2] for key in known)
                        raise ValueError(unknown("key", written, names))
                    key, check = found
                    if key in values:
                        raise ValueError("is given twice")
                    values[key] = check(value)
                except ValueError as cause:
                    error = file.error((*address, written), str(cause))
                    if not (lenient and prefix.startswith("modules.")):
                        raise error from None
                    warnings.append(f"{error.problem.place}: {error.problem.cause}")
        return values, warnings

    def _tables(
        self, file: TomlFile, warnings: list[str]
    ) -> Iterator[tuple[str, Address, dict[str, Any]]]:
        root = file.table(file.root, (), (*SECTIONS, *PRESENTATION, SOUNDS, "modules"))
        modules = file.any_table(root.pop("modules", {}), ("modules",))
        for name, entry in root.items():
            table = file.any_table(entry, (name,))
            if name == "look" and (inner := find_name("animations", table)):
                yield ANIMATIONS, (name, inner), file.any_table(table.pop(inner), (name, inner))
            yield name, (name,), table
        classes = self._library.classes
        for written, entry in modules.items():
            table = file.any_table(entry, ("modules", written))
            if found := find_name(written, classes):
                yield f"modules.{found}", ("modules", written), table
            elif not find_name(written, self._library.modules):  # A file may simply be deleted.
                hint = did_you_mean(written, classes)
                warnings.append(
                    f"{self.path.name} tunes {written!r}, which is not in modules/{hint}"
                )

    def remember(self) -> None:
        """Mark a point that `undo` comes back to."""
        self._history.append(self.saved | self.edits)
        del self._history[:-200]

    def edit(self, key: str, value: Any) -> None:
        self.edits[key] = value
        default = declared.default if (declared := all_keys(self._library).get(key)) else None
        if value == self.saved.get(key, default) or (value is None and key not in self.saved):
            del self.edits[key]

    def undo(self) -> bool:
        if not self._history:
            return False
        wanted = self._history.pop()
        for key in wanted | self.saved | self.edits:
            self.edit(key, wanted.get(key))
        return True

    def save(self, path: Path) -> None:
        """Write the edits into the file as it is on disk now, or into a copy of it at `path`."""
        try:
            self.reread(lenient=True)
        except SandboxError:  # A copy can still be made from the last good version.
            if path == self.path and path.exists():
                raise
        edits = {key: value for key, value in self.edits.items() if self._would_load(key, value)}
        write_edits(self.path, self._file.text, edits, path)
        self.path, self.edits = path, {}
        self.reread(lenient=True)

    def _would_load(self, key: str, value: object) -> bool:
        """A module may have dropped or narrowed a parameter since it was tuned."""
        module = key.removeprefix("modules.").rpartition(".")[0]
        if value is None or module not in self._library.classes:
            return True
        try:
            check_setting(self._library, key, value)
        except SandboxError:
            return False
        return True
