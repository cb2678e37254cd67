"""The controls that actions can be bound to, and the ways in which bindings go wrong."""

from collections.abc import Iterator

from sandbox.files.problems import unknown
from sandbox.levels.model import View
from sandbox.motor.input import CORE_ACTIONS
from sandbox.workspace.library import Library

MOVE_KEYS = {
    "left": "left", "right": "right", "up": "up", "down": "down",
    "a": "left", "d": "right", "w": "up", "s": "down",
}  # fmt: skip
# SDL's names, in the order of its button numbers.
PAD_BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder",
    "rightshoulder", "dpup", "dpdown", "dpleft", "dpright", "misc1",
    "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
)  # fmt: skip
PAD_TRIGGERS = ("lefttrigger", "righttrigger")
MOVE_BUTTONS = {"dpleft": "left", "dpright": "right", "dpup": "up", "dpdown": "down"}


def binding_warnings(library: Library) -> Iterator[str]:
    """Describe unknown buttons, and controls that would do two things at once."""
    users: dict[str, dict[str, None]] = {}
    for kind, controls in (("key", MOVE_KEYS), ("pad button", MOVE_BUTTONS)):
        users |= {
            f"{kind} {control!r}": {f"moving {way}": None} for control, way in controls.items()
        }
    users |= {"key 'escape'": {"the menu": None}, "pad button 'start'": {"the menu": None}}
    actions = library.actions
    for action, binding in actions.items():
        for kind, control in (("key", binding.key), ("pad button", binding.pad)):
            if control:
                users.setdefault(f"{kind} {control.lower()!r}", {})[action] = None
        if binding.pad and binding.pad.lower() not in (known := (*PAD_BUTTONS, *PAD_TRIGGERS)):
            yield f"{action}: {unknown('pad button', binding.pad, known)}"
    for control, names in users.items():
        clashes = (
            " and ".join(together)
            for view in View
            if len(together := [name for name in names if _is_used_in(view, name, library)]) > 1
        )
        yield from (f"{pair} clash: both are on {control}" for pair in dict.fromkeys(clashes))
    for name, cls in library.classes.items():
        for action, binding in cls.actions.items():
            if binding != actions[action]:
                owner = "the motor's" if action in CORE_ACTIONS else "an earlier module's"
                yield f"{name}'s binding for {action} clashes with {owner}, which is used"


def _is_used_in(view: View, action: str, library: Library) -> bool:
    """Modules of different views may share a control."""
    owners = [cls for cls in library.classes.values() if action in cls.actions]
    return action in CORE_ACTIONS or not owners or any(view in cls.views for cls in owners)
