"""Turns the keyboard, the mouse and any gamepads into one `Command` a tick."""

import math
from collections.abc import Mapping

import pygame
from pygame._sdl2 import controller
from pymunk import Vec2d

from sandbox.files.problems import did_you_mean
from sandbox.levels.model import Point
from sandbox.motor.input import DIRECTIONS, HELD_FROM, Binding, Command
from sandbox.workspace.bindings import MOVE_BUTTONS, MOVE_KEYS, PAD_BUTTONS, PAD_TRIGGERS

DEAD_ZONE = 0.2
_TRIGGER_AXES = dict(
    zip(
        (pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT),
        PAD_TRIGGERS,
        strict=True,
    )
)
_NAMED_KEYS = ("left shift", "left ctrl", "left alt", "space", "return")
_PAD_LABELS = {
    "leftshoulder": "LB", "rightshoulder": "RB", "lefttrigger": "LT", "righttrigger": "RT",
    "leftstick": "L3", "rightstick": "R3",
}  # fmt: skip


def shape_stick(x: float, y: float) -> Vec2d:
    """Apply a round dead zone, which keeps the stick's angle.

    >>> shape_stick(0.1, 0.1), shape_stick(0.0, 1.0)
    (Vec2d(0.0, 0.0), Vec2d(0.0, 1.0))
    """
    length = math.hypot(x, y)
    if length <= DEAD_ZONE:
        return Vec2d(0.0, 0.0)
    return Vec2d(x, y) * (min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1.0) / length)


class _Pad:
    def __init__(self, index: int) -> None:
        self.device = controller.Controller(index)
        self.instance_id = self.device.as_joystick().get_instance_id()
        self.values: dict[str, float] = {}  # By SDL's names for buttons and triggers.

    def stick(self, x_axis: int, y_axis: int) -> Vec2d:
        return shape_stick(
            self.device.get_axis(x_axis) / 32767, -self.device.get_axis(y_axis) / 32767
        )


class Devices:
    """Reads events rather than polling, so that a tap between two ticks is not lost."""

    def __init__(self) -> None:
        controller.init()
        self.actions: Mapping[str, Binding] = {}
        self.warnings: list[str] = []
        self.using_pad = False
        self.pointer: Point | None = None  # The mouse, once it has been used.
        self._pads: dict[int, _Pad] = {}
        self._keys_down: set[int] = set()
        self._taps: set[str] = set()
        self._key_actions: dict[int, set[str]] = {}
        self._move_keys = {pygame.key.key_code(name): way for name, way in MOVE_KEYS.items()}
        for index in range(controller.get_count()):
            self._plug(index)

    def close(self) -> None:
        """pygame would otherwise hand these dead objects to the next window."""
        while self._pads:
            self._pads.popitem()[1].device.quit()
        controller.quit()

    def bind(self, actions: Mapping[str, Binding]) -> None:
        self.actions, self.warnings, self._key_actions = actions, [], {}
        for action, binding in actions.items():
            try:
                if binding.key:
                    self._key_actions.setdefault(pygame.key.key_code(binding.key), set()).add(
                        action
                    )
            except ValueError:
                hint = did_you_mean(str(binding.key), _NAMED_KEYS, cutoff=0.5)
                self.warnings.append(f"{action}: there is no key called {binding.key!r}{hint}")
        if sprint := self._key_actions.get(pygame.K_LSHIFT):
            self._key_actions.setdefault(pygame.K_RSHIFT, sprint)

    def uses_key(self, key: int) -> bool:
        return key in self._key_actions

    def uses_button(self, name: str) -> bool:
        return bool(self._pad_actions(name))

    def prompt(self, action: str) -> str:
        """Name an action's control on the device that was used last."""
        binding = self.actions[action]
        if self.using_pad and binding.pad:
            return pad_label(binding.pad)
        return (binding.key or "").title().replace("Left Shift", "Shift")

    def handle(self, event: pygame.Event, playing: bool) -> str | None:
        """Take in an event; presses count only while `playing`. Return any news of a pad."""
        pad = self._pads.get(getattr(event, "instance_id", -1))
        if event.type == pygame.KEYDOWN:
            self.using_pad = False
            if playing and event.key not in self._keys_down:
                self._keys_down.add(event.key)
                self._taps |= self._key_actions.get(event.key, set())
        elif event.type == pygame.KEYUP:
            self._keys_down.discard(event.key)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._keys_down.clear()
        elif event.type == pygame.MOUSEMOTION:
            self.pointer = event.pos
        elif event.type == pygame.CONTROLLERDEVICEADDED:
            return self._plug(event.device_index)
        elif pad and event.type == pygame.CONTROLLERDEVICEREMOVED:
            self._pads.pop(pad.instance_id).device.quit()
            self.using_pad = self.using_pad and bool(self._pads)
            return "Gamepad unplugged"
        elif pad and event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            self.using_pad = True
            self._set(
                pad, button_name(event), playing and event.type == pygame.CONTROLLERBUTTONDOWN
            )
        elif pad and event.type == pygame.CONTROLLERAXISMOTION:
            self.using_pad |= abs(event.value) > 16000
            if event.axis in _TRIGGER_AXES:
                self._set(pad, _TRIGGER_AXES[event.axis], playing * max(event.value, 0) / 32767)
        return None

    def _plug(self, index: int) -> str | None:
        try:
            pad = _Pad(index) if controller.is_controller(index) else None
        except pygame.error:  # It was unplugged again before the event was read.
            return None
        if pad is None or pad.instance_id in self._pads:
            return None
        self._pads[pad.instance_id] = pad
        return f"Gamepad connected: {pad.device.name}"

    def _set(self, pad: _Pad, control: str, value: float) -> None:
        if value >= HELD_FROM > pad.values.get(control, 0):
            self._taps |= self._pad_actions(control)
        pad.values[control] = float(value)

    def _pad_actions(self, control: str) -> set[str]:
        return {name for name, b in self.actions.items() if b.pad and b.pad.lower() == control}

    def command(self, mouse_aim: Point) -> Command:
        held = {action for key in self._keys_down for action in self._key_actions.get(key, ())}
        ways = {self._move_keys[key] for key in self._keys_down if key in self._move_keys}
        move, aim, values = Vec2d(0.0, 0.0), Vec2d(0.0, 0.0), dict[str, float]()
        for pad in self._pads.values():
            if not pad.device.attached():
                continue
            move += pad.stick(pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY)
            aim += pad.stick(pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY)
            for control, value in pad.values.items():
                if value and control in MOVE_BUTTONS:
                    ways.add(MOVE_BUTTONS[control])
                if value == 1:
                    held |= self._pad_actions(control)
                elif value:
                    values |= dict.fromkeys(self._pad_actions(control), value)
        x, y = (min(max(axis, -1.0), 1.0) for axis in sum((DIRECTIONS[way] for way in ways), move))
        values = {action: value for action, value in values.items() if action not in held}
        taps, self._taps = self._taps, set()
        return Command((x, y), held, aim if aim or self.using_pad else mouse_aim, values, taps)

    def rumble(self, strength: float, seconds: float) -> None:
        for pad in self._pads.values():
            if pad.device.attached():  # To SDL, no duration at all means for ever.
                pad.device.rumble(strength, strength, max(round(seconds * 1000), 1))


def button_name(event: pygame.Event) -> str:
    return str(PAD_BUTTONS[event.button]) if event.button < len(PAD_BUTTONS) else ""


def pad_label(control: str) -> str:
    return _PAD_LABELS.get(control, control.title())
