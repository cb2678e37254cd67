"""The controls that actions can be bound to, and the ways in which bindings go wrong."""

from collections.abc import Container, Iterator, Mapping
from typing import Literal, NamedTuple

from sandbox.files.problems import unknown
from sandbox.levels.model import View
from sandbox.motor.command import CORE_ACTIONS, DIRECTIONS, Binding
from sandbox.reloading.library import Library

Device = Literal["key", "pad"]
_Control = tuple[Device | Literal["mouse"], str]

MOVES = {
    "left": Binding("a", "dpleft"), "right": Binding("d", "dpright"),
    "up": Binding("w", "dpup"), "down": Binding("s", "dpdown"),
}  # fmt: skip
# SDL's names, in the order of its button numbers.
PAD_BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder",
    "rightshoulder", "dpup", "dpdown", "dpleft", "dpright", "misc1",
    "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
)  # fmt: skip
PAD_TRIGGERS = ("lefttrigger", "righttrigger")
PAD_CONTROLS = (*PAD_BUTTONS, *PAD_TRIGGERS)

_MENU = "the menu"


class Clash(NamedTuple):
    device: Device | Literal["mouse"]
    control: str
    actions: tuple[str, ...]

    def __str__(self) -> str:
        names = " and ".join(f"moving {a}" if a in DIRECTIONS else a for a in self.actions)
        kind = "key" if self.device == "key" else f"{self.device} button"
        return f"{names} clash: both are on {kind} {self.control!r}"


def clashes(
    bindings: Mapping[str, Binding], library: Library, enabled: Container[str]
) -> list[Clash]:
    """Return the controls that would do two things at once. The arrow keys always move."""
    fixed = [(way, Binding(way)) for way in DIRECTIONS] + [(_MENU, Binding("escape", "start"))]
    users: dict[_Control, dict[str, None]] = {}
    for action, binding in (*fixed, *bindings.items()):
        if binding.key:
            users.setdefault(("key", binding.key.lower()), {})[action] = None
        if binding.pad:
            users.setdefault(("pad", binding.pad.lower()), {})[action] = None
        if binding.mouse:
            users.setdefault(("mouse", binding.mouse), {})[action] = None
    found = (
        Clash(*control, tuple(name for name in names if _is_used_in(view, name, library, enabled)))
        for control, names in users.items()
        if len(names) > 1
        for view in View
    )
    return [clash for clash in dict.fromkeys(found) if len(clash.actions) > 1]


def unknown_buttons(bindings: Mapping[str, Binding]) -> Iterator[tuple[str, str]]:
    """Yield each action that is bound to no real pad button, and what to say of it."""
    for action, binding in bindings.items():
        if binding.pad and binding.pad.lower() not in PAD_CONTROLS:
            yield action, f"{action}: {unknown('pad button', binding.pad, PAD_CONTROLS)}"


def overruled(rebound: Container[str], library: Library, enabled: Container[str]) -> Iterator[str]:
    """Warn of modules that declare an action which another has declared with other controls."""
    defaults = library.actions
    for name, cls in library.classes.items():
        for action, binding in cls.actions.items() if name in enabled else ():
            if binding != defaults[action] and action not in rebound:
                owner = "the motor's" if action in CORE_ACTIONS else "an earlier module's"
                yield f"{name}'s binding for {action} clashes with {owner}, which is used"


def _is_used_in(view: View, action: str, library: Library, enabled: Container[str]) -> bool:
    """Modules may share a control if they are for different views, or not both switched on."""
    owners = {name: cls for name, cls in library.classes.items() if action in cls.actions}
    is_read = any(name in enabled and view in cls.views for name, cls in owners.items())
    return action in CORE_ACTIONS or not owners or is_read
