"""What the window writes: characters, the controls and recordings. Each returns the news."""

import re
import time
from pathlib import Path

from sandbox.files.problems import SandboxError, short_path
from sandbox.files.text import refuse_reserved, unused_path, write_atomically
from sandbox.simulation.recorder import Recorder
from sandbox.simulation.session import Session
from sandbox.workspace.character import Character
from sandbox.workspace.controls import Controls
from sandbox.workspace.folder import Workspace, create_workspace


class Saving:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._home: Workspace | None = None if session.workspace.is_borrowed else session.workspace

    def own_controls(self) -> Controls:
        """Return the controls, having moved them to where they can be saved."""
        controls = self._session.controls
        if not self._session.workspace.may_write(controls.path):
            controls.path = self._own_workspace().controls
        return controls

    def save_recording(self, recorder: Recorder) -> str:
        folder = self._session.workspace.folder / "recordings"
        path = unused_path(folder, time.strftime("%Y%m%d-%H%M%S"), ".jsonl")
        write_atomically(path, recorder.contents())
        return f"Saved {short_path(path)}"

    def save(self, character: Character | None = None) -> str:
        character = character or self._session.character
        if self._session.workspace.may_write(character.path):
            return self._write(character, character.path)
        return self._write(character, self._character_folder() / character.path.name)

    def save_as(self, name: str) -> str:
        name = name.strip().removesuffix(".toml")
        if (
            not name
            or name[0] in ".#~"
            or any(c in '/\\:*?"<>|' or not c.isprintable() for c in name)
        ):
            raise SandboxError(f"{name!r} cannot name a character")
        refuse_reserved(name, "a character")
        path = self._character_folder() / f"{name}.toml"
        if path.exists() and path != self._session.character.path:
            raise SandboxError(f"{path.name} exists already; choose another name")
        return self._write(self._session.character, path)

    def save_copy(self) -> str:
        """Save as a name that is free, for those who cannot type one."""
        stem = re.sub(r"-\d+$", "", self._session.character.name)
        return self.save_as(unused_path(self._character_folder(), stem, ".toml").name)

    def _character_folder(self) -> Path:
        return self._own_workspace().configs("character")

    def _own_workspace(self) -> Workspace:
        """The bundled content is never written to, so saving it first makes a workspace."""
        if self._home is None:
            folder = unused_path(self._session.workspace.folder, "my-workspace")
            create_workspace(folder)
            self._home = Workspace(folder)
        return self._home

    def _write(self, character: Character, path: Path) -> str:
        try:
            character.save(path)
        except SandboxError as error:
            raise SandboxError(f"Not saved. {error}") from None
        self._session.retune()
        return f"Saved {short_path(path)}"
