"""What is printed on a control: SDL's "a" is A on one pad, Cross on another, and 1 on a third."""

from sandbox.workspace.bindings import PAD_CONTROLS

# What an unknown joystick's buttons are taken for, in order.
NUMBERED_BUTTONS = (
    "a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start", "leftstick", "rightstick",
    "misc1", "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
)  # fmt: skip

XBOX = {control: control.title() for control in PAD_CONTROLS} | {
    "leftshoulder": "LB", "rightshoulder": "RB", "lefttrigger": "LT", "righttrigger": "RT",
    "leftstick": "L3", "rightstick": "R3",
    "dpup": "Up", "dpdown": "Down", "dpleft": "Left", "dpright": "Right",
}  # fmt: skip
_PLAYSTATION = XBOX | {
    "a": "Cross", "b": "Circle", "x": "Square", "y": "Triangle", "back": "Share",
    "start": "Options", "guide": "PS",
    "leftshoulder": "L1", "rightshoulder": "R1", "lefttrigger": "L2", "righttrigger": "R2",
}  # fmt: skip
# SDL names these pads' face buttons by their labels, not by their places.
_NINTENDO = XBOX | {
    "back": "Minus", "start": "Plus", "guide": "Home",
    "leftshoulder": "L", "rightshoulder": "R", "lefttrigger": "ZL", "righttrigger": "ZR",
}  # fmt: skip
_NUMBERED = XBOX | {name: f"Button {n}" for n, name in enumerate(NUMBERED_BUTTONS, start=1)}

_MAKERS = (  # A USB vendor id as a GUID spells it, and words in a model's name.
    (_PLAYSTATION, "4c05", ("playstation", "dualshock", "dualsense", "ps3", "ps4", "ps5")),
    (_NINTENDO, "7e05", ("nintendo", "switch", "joy-con")),
)
_KEYS = {
    "pagedown": "PgDn", "pageup": "PgUp", "backspace": "Bksp", "return": "Enter",
    "alt+return": "Alt+Enter", "escape": "Esc", "left shift": "Shift",
}  # fmt: skip


def labels_for(name: str, guid: str, is_known: bool) -> dict[str, str]:
    """Return what a pad calls each control.

    >>> labels_for("PS5 Controller", "0" * 32, is_known=True)["a"]
    'Cross'
    """
    for labels, vendor, words in _MAKERS:
        if is_known and (guid[8:12] == vendor or any(word in name.lower() for word in words)):
            return labels
    return XBOX if is_known else _NUMBERED


def key_label(name: str) -> str:
    title = name.title()
    return _KEYS.get(name.lower(), title if len(title) == len(name) else name)  # ß is not "Ss".
