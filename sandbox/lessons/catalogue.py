"""The lessons, as the folders under `lessons/` describe them."""

import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from sandbox.files.problems import SandboxError, unknown
from sandbox.files.text import find_name, read_bytes, read_text, unused_path, write_atomically
from sandbox.workspace.folder import BUNDLED

LEVEL = "configs/levels/lesson.toml"


class Scene(Struct, forbid_unknown_fields=True):
    """A part of the demonstration. The files that the scenes save and delete are the solution."""

    say: str
    play: str  # An input script.
    shows: list[str]  # Modes that take control in it.
    save: dict[str, str] = {}  # The learner's file, and the lesson's or a bundled one.
    delete: list[str] = []
    stay: bool = False  # Go on from the last scene, rather than restart the level.
    compare: bool = False  # Draw the last scene's ghost, as the other body.


class _Script(Struct, forbid_unknown_fields=True):
    title: str
    task: str
    scene: list[Scene]
    borrow: dict[str, str] = {}  # Bundled files that the starter has too.
    exercise: tuple[float, float, float, float] | None = None  # A box that is kept in view.


class Lesson:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.number, _, self.slug = folder.name.partition("_")
        script = msgspec.toml.decode(read_text(folder / "lesson.toml"), type=_Script)
        self.title, self.task, self.scenes = script.title, script.task, script.scene
        self.exercise = script.exercise
        self._borrowed = script.borrow

    def source(self, name: str) -> Path:
        return self.folder / name if (self.folder / name).exists() else BUNDLED / name

    def set_up(self, workspace: Path) -> None:
        """Make a learner's workspace, whole or not at all. One that exists is left as it is."""
        if (workspace / LEVEL).exists():
            return
        if workspace.exists() and (not workspace.is_dir() or any(workspace.iterdir())):
            raise SandboxError("holds something else; choose another with --folder", workspace)
        scratch, starter = workspace.with_name(f".{secrets.token_hex(6)}"), self.folder / "starter"
        own = (path for path in starter.rglob("*") if path.suffix in (".py", ".toml"))
        self._copy({str(p.relative_to(starter)): str(p) for p in own} | self._borrowed, scratch)
        write_atomically(scratch / "TASK.txt", f"{self.title}\n\n{self.task}\n".encode())
        (scratch / "modules").mkdir(exist_ok=True)
        if workspace.exists():
            workspace.rmdir()
        scratch.rename(workspace)

    def reset(self, workspace: Path) -> Path | None:
        """Start again. Return where the learner's work has been put, if there was any."""
        kept = None
        if (workspace / LEVEL).exists():
            kept = unused_path(workspace.parent, f"{workspace.name}-old")
            shutil.move(workspace, kept)
        self.set_up(workspace)
        return kept

    def apply(self, scene: Scene, workspace: Path) -> None:
        self._copy(scene.save, workspace)
        for name in scene.delete:
            (workspace / name).unlink()

    def _copy(self, files: Mapping[str, str], workspace: Path) -> None:
        for name, source in files.items():
            write_atomically(workspace / name, read_bytes(self.source(source)))


def lessons() -> list[Lesson]:
    return [Lesson(path.parent) for path in sorted(BUNDLED.glob("lessons/*/lesson.toml"))]


def find_lesson(wanted: str) -> Lesson:
    """Find one by its number or its folder's name."""
    known = lessons()
    for lesson in known:
        if find_name(wanted, (lesson.number, lesson.slug, lesson.folder.name)):
            return lesson
    raise SandboxError(unknown("lesson", wanted, [lesson.number for lesson in known]))
