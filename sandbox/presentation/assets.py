"""The art and sound files that are in use, each read once, and again when it is saved."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from sandbox.files.listing import Signature, signature, visible_files
from sandbox.files.problems import Problem, SandboxError, did_you_mean
from sandbox.files.text import is_file, read_bytes
from sandbox.motor.section import Tuning
from sandbox.presentation.animations import Animations
from sandbox.presentation.aseprite import read_aseprite
from sandbox.presentation.keys import ANIMATIONS, FRAME, SHEET, entries, numbers_in
from sandbox.presentation.sheet import Picture, Sheet, read_grid, read_picture
from sandbox.presentation.sounds import sound_files

MOST_FILES = 256
LARGEST_SOUND = 4 * 1024 * 1024  # Bytes.

T = TypeVar("T")
_Key = tuple[Hashable, str]  # A kind of reading, and the file's name as it was written.


@dataclass
class _Reading:
    value: Any = None
    problem: Problem | None = None
    files: dict[Path, Signature] = field(default_factory=dict)

    def depends_on(self, path: Path) -> None:
        self.files[path] = signature(path)


class Assets:
    """A file that cannot be used gives None, and is one of the `problems` until it is mended."""

    def __init__(self, locate: Callable[[str], Path]) -> None:
        self.locate = locate
        self.files: Mapping[Path, Signature] = {}  # As each was when it was read.
        self._readings: dict[_Key, _Reading] = {}
        self._asked_for: set[Hashable] = set()
        self._animations: dict[Hashable, Animations] = {}

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys(r.problem for r in self._readings.values() if r.problem))

    @property
    def warnings(self) -> list[str]:
        return [warning for each in self._animations.values() for warning in each.warnings]

    def animations(self, tuning: Tuning) -> Animations | None:
        """Return a character's sprite, if it has one that can be used."""
        if not (written := tuning.get(SHEET)):
            return None
        size = tuning.get(FRAME)
        sheet = self._read(("sheet", size), written, lambda p, r: _read_sheet(p, size, r))
        if sheet is None:
            return None
        table = entries(tuning, ANIMATIONS)
        self._asked_for.add(key := (sheet, *table.items()))
        if key not in self._animations:
            self._animations[key] = Animations(sheet, table)
        return self._animations[key]

    def picture(self, written: str) -> Picture | None:
        return self._read("picture", written, lambda path, _: read_picture(path))

    def sound(self, written: str, decode: Callable[[bytes], T]) -> T | None:
        """`decode` raises ValueError, with the cause, for what it cannot play."""

        def read(path: Path, reading: _Reading) -> T:
            data = read_bytes(path, LARGEST_SOUND)
            try:
                return decode(data)
            except ValueError as error:
                raise SandboxError(str(error), path) from None

        return self._read("sound", written, read)

    def notice_saves(self, saved: Collection[Path]) -> list[str]:
        """Forget what has been saved, so that it is read again. Return those files' names."""
        names = [path.name for path in self.files if path in saved]
        self._keep([key for key, r in self._readings.items() if r.files.keys().isdisjoint(saved)])
        return names

    def keep_only(self, tunings: Iterable[Tuning], decode: Callable[[bytes], object]) -> None:
        """Read these characters' files, and drop any other's, and so any card about it."""
        self._asked_for = set()
        for tuning in tunings:
            self.animations(tuning)
            for file in sound_files(tuning).values():
                self.sound(file, decode)
        self._animations = {k: each for k, each in self._animations.items() if k in self._asked_for}
        self._keep([key for key in self._readings if key in self._asked_for or key[0] == "picture"])

    def forget_pictures(self) -> None:
        """A module has been saved, and may no longer draw what it did."""
        self._keep([key for key in self._readings if key[0] != "picture"])

    def _keep(self, keys: Collection[_Key]) -> None:
        self._readings = {key: self._readings[key] for key in keys}
        self.files = {p: s for r in self._readings.values() for p, s in r.files.items()}

    def _read(self, kind: Hashable, written: str, read: Callable[[Path, _Reading], T]) -> T | None:
        key: _Key = kind, written
        if key not in self._readings and len(self._readings) >= MOST_FILES:
            cause = f"more than the limit of {MOST_FILES} images and sounds are in use"
            self._readings[key := ("picture", "")] = _Reading(problem=Problem(cause))
        self._asked_for.add(key)
        if key not in self._readings:
            reading = self._readings[key] = _Reading()
            reading.depends_on(path := self.locate(written))
            try:
                _refuse_missing(path)
                reading.value = read(path, reading)
            except SandboxError as error:
                reading.problem = error.problem
            self.files = {**self.files, **reading.files}
        value: T | None = self._readings[key].value
        return value


def _refuse_missing(path: Path) -> None:
    if not is_file(path):
        beside = {each.name.lower(): each.name for each in visible_files(path.parent)}
        same = beside.get(path.name.lower())
        hint = did_you_mean(same or path.name, beside.values(), cutoff=0.8)
        raise SandboxError(f"there is no such file{hint}", path)


def _read_sheet(path: Path, size: str | None, reading: _Reading) -> Sheet:
    if path.suffix.lower() in (".ase", ".aseprite"):
        advice = "use File, Export Sprite Sheet, with JSON data and tags, and name the JSON"
        raise SandboxError(f"is Aseprite's own file; {advice}", path)
    if path.suffix.lower() == ".json":
        return read_aseprite(path, reading.depends_on)
    return read_grid(path, numbers_in(size))
