"""Copies of the art and sounds that a playtest needs, with the names that they have there."""

import re
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path

from sandbox.files.problems import SandboxError
from sandbox.files.text import is_file, read_bytes
from sandbox.motor.config import Tuning
from sandbox.presentation.assets import Assets
from sandbox.presentation.keys import SHEET
from sandbox.presentation.sounds import sound_files
from sandbox.workspace.folder import Workspace

_IMAGE_NAME = re.compile(r"""["']([^"'\n]{1,200}\.(?:png|jpe?g|gif|bmp|webp|tga))["']""", re.I)


class FrozenAssets:
    def __init__(self, workspace: Workspace, decode: Callable[[bytes], object]) -> None:
        self.data: dict[str, bytes] = {}  # By path in the frozen workspace.
        self._workspace = workspace
        self._decode = decode

    def add_character(self, tuning: Tuning) -> dict[str, str]:
        """Copy its files. Return the keys whose files lie outside the workspace, and so move."""
        moved = {}
        sheet = {SHEET: tuning[SHEET]} if tuning.get(SHEET) else {}
        for key, written in (sheet | sound_files(tuning)).items():
            assets = Assets(self._workspace.locate)
            assets.animations(tuning) if key == SHEET else assets.sound(written, self._decode)
            for problem in assets.problems:
                raise SandboxError(f"mend this before a playtest: {problem}")
            names = self._names_for(list(assets.files))
            self.data |= {name: read_bytes(path) for path, name in names.items()}
            if (name := names[self._workspace.locate(written)]) != written:
                moved[key] = name
        return moved

    def add_modules(self, sources: Iterable[str]) -> None:
        """Copy the images that are named in quotes. In "flame{n}.png", {n} may be anything."""
        root = self._workspace.root
        for written in {name for source in sources for name in _IMAGE_NAME.findall(source)}:
            named = Path(written.replace("\\", "/"))
            if not named.anchor and ".." not in named.parts:
                pattern = re.sub(r"(\{[^}]*\}|%\d*[ds]|[*\[\]])+", "*", named.as_posix())
                for path in filter(is_file, root.glob(pattern)):
                    self.data[path.relative_to(root).as_posix()] = read_bytes(path)

    def _names_for(self, paths: list[Path]) -> dict[Path, str]:
        """A sheet's JSON and its image stay together."""
        root = self._workspace.root
        if all(path.is_relative_to(root) and ".." not in path.parts for path in paths):
            return {path: path.relative_to(root).as_posix() for path in paths}
        folder = sha256(b"".join(map(read_bytes, paths))).hexdigest()[:12]
        return {path: f"elsewhere/{folder}/{path.name}" for path in paths}


def hashes_of(data: dict[str, bytes]) -> dict[str, str]:
    return {name: sha256(content).hexdigest() for name, content in sorted(data.items())}


def hashes_in(frozen: Path, names: Iterable[str]) -> dict[str, str]:
    return hashes_of({name: read_bytes(frozen / name) for name in names if is_file(frozen / name)})
