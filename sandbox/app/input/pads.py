"""One gamepad, in SDL's standard layout whether or not SDL knows the model."""

import math
import time
from collections import deque
from collections.abc import Iterator, Mapping

import pygame
from pygame._sdl2 import controller
from pymunk import Vec2d

from sandbox.app.input.prompts import NUMBERED_BUTTONS, labels_for
from sandbox.motor.command import DIRECTIONS, HELD_FROM
from sandbox.workspace.bindings import PAD_BUTTONS, PAD_TRIGGERS

_AXES = ("leftx", "lefty", "rightx", "righty", *PAD_TRIGGERS)  # In the order of SDL's numbers.
# Guesses for an unknown joystick: with six axes, the triggers usually come third and sixth.
_SIX_AXES = ("leftx", "lefty", "lefttrigger", "rightx", "righty", "righttrigger")
_FOUR_AXES = _AXES[:4]

Reading = tuple[str, float]  # A control, in SDL's names, and its new value.


def shape_stick(raw: Vec2d, response: Mapping[str, float]) -> Vec2d:
    """Apply a round dead zone and the curve, which both keep the stick's angle.

    >>> shape_stick(Vec2d(0, 0.75), {"dead_zone": 0.5, "full_tilt": 1, "curve": 2})
    Vec2d(0.0, 0.25)
    """
    length, dead_zone = math.hypot(*raw), response["dead_zone"]
    if length <= dead_zone:
        return Vec2d(0.0, 0.0)
    tilt = min((length - dead_zone) / (response["full_tilt"] - dead_zone), 1.0)
    return raw / length * math.pow(tilt, response["curve"])


def shape_trigger(raw: float, response: Mapping[str, float]) -> float:
    dead_zone = response["trigger_dead_zone"]
    return max((raw - dead_zone) / (1 - dead_zone), 0.0)


class Pad:
    def __init__(self, index: int) -> None:
        self._joystick = pygame.Joystick(index)
        self._controller = controller.Controller(index) if controller.is_controller(index) else None
        self.is_known = self._controller is not None
        self.instance_id = self._joystick.get_instance_id()
        self.guid = self._joystick.get_guid()
        self.name = (self._controller and self._controller.name) or self._joystick.get_name()
        self.labels = labels_for(self.name, self.guid, self.is_known)
        self.player: int | None = None
        self.values: dict[str, float] = {}  # Raw. A trigger that has not been touched is absent.
        self.down: set[str] = set()
        self.muted: set[str] = set()  # Pressed for a menu, and so not for the character.
        self.recent: deque[tuple[str, float, float | None]] = deque(maxlen=6)  # With down and up.
        if self._controller:  # A stick may be held already.
            for axis, name in enumerate(_FOUR_AXES):
                self.values[name] = self._controller.get_axis(axis) / 32767

    def close(self) -> None:
        if self._controller:
            self._controller.quit()
        self._joystick.quit()

    def stick(self, side: str) -> Vec2d:
        """Return the "left" or "right" stick, raw, with y up."""
        return Vec2d(self.values.get(f"{side}x", 0.0), 0.0 - self.values.get(f"{side}y", 0.0))

    def rumble(self, strength: float, seconds: float) -> None:
        # To SDL, no duration at all means for ever.
        self._joystick.rumble(strength, strength, max(round(seconds * 1000), 1))

    def take(self, event: pygame.Event, response: Mapping[str, float]) -> Iterator[Reading]:
        """Take in one of SDL's events, and yield each button or trigger that went down or up."""
        for control, value in self._standard(event) if self.is_known else self._guessed(event):
            self.values[control] = value
            is_down = self.pull(control, response) >= HELD_FROM
            if control not in _FOUR_AXES and is_down != (control in self.down):
                self.down ^= {control}
                self._note(control, is_down)
                yield control, is_down

    def pull(self, control: str, response: Mapping[str, float]) -> float:
        value = self.values.get(control, 0.0)
        return shape_trigger(value, response) if control in PAD_TRIGGERS else value

    def _note(self, control: str, is_down: bool) -> None:
        now = time.monotonic()
        if is_down:
            self.recent.appendleft((control, now, None))
        for index, (name, since, until) in enumerate(list(self.recent)):
            if name == control and until is None and not is_down:
                self.recent[index] = name, since, now

    def _standard(self, event: pygame.Event) -> Iterator[Reading]:
        if event.type == pygame.CONTROLLERAXISMOTION:
            yield _AXES[event.axis], max(event.value / 32767, -1.0)
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            for name in PAD_BUTTONS[event.button :][:1]:
                yield name, float(event.type == pygame.CONTROLLERBUTTONDOWN)

    def _guessed(self, event: pygame.Event) -> Iterator[Reading]:
        if event.type == pygame.JOYAXISMOTION:
            axes = _SIX_AXES if self._joystick.get_numaxes() >= 6 else _FOUR_AXES
            for name in axes[event.axis :][:1]:
                # Only the far half is a pull, in case it is a stick that rests in the middle.
                yield name, min(max(event.value, 0.0 if name in PAD_TRIGGERS else -1.0), 1.0)
        elif event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            for name in NUMBERED_BUTTONS[event.button :][:1]:
                yield name, float(event.type == pygame.JOYBUTTONDOWN)
        elif event.type == pygame.JOYHATMOTION and event.hat == 0:
            for way, (x, y) in DIRECTIONS.items():
                yield f"dp{way}", float(event.value[0] * x + event.value[1] * y > 0)
