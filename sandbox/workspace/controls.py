"""`configs/controls.toml`: how the sticks respond, and the actions that have been rebound."""

from collections.abc import Callable, Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from sandbox.files.problems import Problem, SandboxError, did_you_mean, unknown
from sandbox.files.text import find_name, read_text
from sandbox.files.toml import TomlFile, describe
from sandbox.files.toml_writer import write_edits
from sandbox.motor.command import Binding
from sandbox.motor.parameters import Param
from sandbox.reloading.library import Library
from sandbox.workspace.bindings import (
    MOVES,
    PAD_CONTROLS,
    Clash,
    Device,
    clashes,
    overruled,
    unknown_buttons,
)

VERSION = 1
PAD_KEYS = {
    "dead_zone": Param(0.2, 0, 0.6, help="A smaller tilt counts as let go."),
    "full_tilt": Param(1.0, 0.65, 1, help="This much tilt counts as fully over."),
    "curve": Param(1.0, 0.25, 4, help="An exponent. Above 1, small tilts are finer."),
    "trigger_dead_zone": Param(0.0, 0, 0.6, help="A lighter pull than this counts as none."),
    "rumble": Param(1.0, 0, 1, help="Multiplies every rumble. 0 turns it off."),
}
_NEW_FILE = f"# Written by the window's controls sheet. You can edit it too.\nversion = {VERSION}\n"


class Controls:
    """A file that does not load is a `problem`, and its last good version stays in use."""

    def __init__(self, path: Path, library: Library) -> None:
        self.path = path
        self.problem: Problem | None = None
        self.pad: dict[str, float] = {key: declared.default for key, declared in PAD_KEYS.items()}
        self.rebound: dict[str, dict[str, str | None]] = {}  # By action, and then by device.
        # A saved key goes by its label. A window sets this to say where its keyboard has each.
        self.place_of: Callable[[str], str] = lambda label: label
        self._library = library
        self._text = _NEW_FILE
        self.reread()

    @property
    def bindings(self) -> dict[str, Binding]:
        """The four directions and every action, with what they are bound to now."""
        bindings = MOVES | self._library.actions
        for action, default in bindings.items():
            saved = self.rebound.get(find_name(action, self.rebound) or "", {})
            if label := saved.get("key"):
                saved = saved | {"key": self.place_of(label)}
            bindings[action] = replace(default, **saved)
        return bindings

    @property
    def clashes(self) -> list[Clash]:
        return clashes(self.bindings, self._library, enabled=self._library.classes)

    def clash_warnings(self, enabled: Container[str]) -> list[str]:
        found = map(str, clashes(self.bindings, self._library, enabled))
        return [*found, *overruled(self.rebound, self._library, enabled)]

    @property
    def warnings(self) -> list[str]:
        bindings = self.bindings
        strays = [
            f"{self.path.name} binds {action!r}, which no module declares{hint}"
            for action in self.rebound
            # An action's module may simply be deleted, so only what looks misspelt is a warning.
            if not find_name(action, bindings) and (hint := did_you_mean(action, bindings, 0.75))
        ]
        return [*(warning for _, warning in unknown_buttons(bindings)), *strays]

    def reread(self) -> bool:
        """Take in the file as it is now, and return whether that changed anything."""
        before = self.pad, self.rebound
        try:
            text = read_text(self.path) if self.path.exists() else _NEW_FILE
            self.pad, self.rebound = _parse(TomlFile(text, self.path))
            self._text, self.problem = text, None
        except SandboxError as error:
            self.problem = error.problem
        return (self.pad, self.rebound) != before

    def rebind(self, action: str, device: Device, control: str | None) -> None:
        """Save a binding. An empty `control` unbinds, and None goes back to the default."""
        self._save(f"actions.{action}.{device}", control)

    def set(self, key: str, value: float | None) -> None:
        self._save(f"pad.{key}", value)

    def _save(self, key: str, value: object) -> None:
        self.reread()
        if self.problem:
            cause = f"must be mended before it is saved over: {self.problem.cause}"
            raise SandboxError(cause, self.path, self.problem.line)
        write_edits(self.path, self._text, {key: value}, self.path)
        self.reread()


def _parse(file: TomlFile) -> tuple[dict[str, float], dict[str, dict[str, str | None]]]:
    root = file.table(file.root, (), ("version", "pad", "actions"))
    if (version := root.get("version", VERSION)) != VERSION:
        raise file.error(("version",), f"this release reads {VERSION}, not {describe(version)}")
    written, pad = file.table(root.get("pad", {}), ("pad",), PAD_KEYS), {}
    for key, declared in PAD_KEYS.items():
        try:
            pad[key] = declared.check(written.get(key, declared.default))
        except ValueError as error:
            raise file.error(("pad", key), str(error)) from None
    actions = file.any_table(root.get("actions", {}), ("actions",))
    return pad, {action: _controls(file, action, entry) for action, entry in actions.items()}


def _controls(file: TomlFile, action: str, entry: object) -> dict[str, str | None]:
    controls: dict[str, Any] = file.table(entry, ("actions", action), ("key", "pad"))
    for device, name in controls.items():
        at = "actions", action, device
        if not isinstance(name, str):
            raise file.error(at, f"must be a name in quotes, not {describe(name)}")
        controls[device] = name = name.strip().lower() or None
        if device == "pad" and name:
            controls[device] = find_name(name, PAD_CONTROLS)
            if controls[device] is None:
                raise file.error(at, unknown("pad button", name, PAD_CONTROLS))
    return controls
