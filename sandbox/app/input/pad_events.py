"""Keeps up with the pads that are plugged in, and turns SDL's events about them into ours."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pygame

from sandbox.app.input.keyboard import key_name
from sandbox.app.input.pads import Pad
from sandbox.motor.command import DIRECTIONS
from sandbox.workspace.controls import Controls

# Each has a `pad`. The first two have a `control`, and NUDGE has a `way`, `by_stick` and `repeats`.
PAD_DOWN, PAD_UP, PAD_NUDGE, PAD_PLUGGED, PAD_UNPLUGGED = (
    pygame.event.custom_type() for _ in range(5)
)

_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.09  # s
_NUDGE_FROM, _NUDGE_UNTIL = 0.6, 0.4  # Of a stick's tilt.


@dataclass
class _Hold:
    way: str
    by_stick: bool
    due: float = _REPEAT_DELAY
    repeats: int = 0


class PadEvents:
    def __init__(self, controls: Controls) -> None:
        self.pads: dict[int, Pad] = {}
        self._controls = controls
        self._holds: dict[Pad, _Hold] = {}

    def close(self) -> None:
        """pygame would otherwise hand these dead objects to the next window."""
        while self.pads:
            self.pads.popitem()[1].close()

    def events(self, dt: float) -> Iterator[pygame.Event]:
        """Yield this frame's events, each pad's followed by what it means."""
        for event in pygame.event.get():
            yield event
            if event.type == pygame.JOYDEVICEADDED:
                yield from self._plug_all()
            elif pad := self.pads.get(getattr(event, "instance_id", -1)):
                yield from self._translate(pad, event)
        for pad, hold in list(self._holds.items()):
            hold.due -= dt
            if hold.due <= 0:
                hold.due, hold.repeats = _REPEAT_INTERVAL, hold.repeats + 1
                yield _nudge(pad, hold)

    def _plug_all(self) -> Iterator[pygame.Event]:
        """An event's index is stale if another pad has gone since, so look at them all."""
        for index in range(pygame.joystick.get_count()):
            with suppress(pygame.error):  # It may be gone again already.
                if pygame.Joystick(index).get_instance_id() not in self.pads:
                    pad = Pad(index)
                    self.pads[pad.instance_id] = pad
                    yield pygame.Event(PAD_PLUGGED, pad=pad)

    def _translate(self, pad: Pad, event: pygame.Event) -> Iterator[pygame.Event]:
        if event.type == pygame.JOYDEVICEREMOVED:
            self._holds.pop(pad, None)
            self.pads.pop(pad.instance_id).close()
            yield pygame.Event(PAD_UNPLUGGED, pad=pad)
            return
        for control, is_down in pad.take(event, self._controls.pad):
            yield pygame.Event(PAD_DOWN if is_down else PAD_UP, pad=pad, control=control)
        held = self._holds.get(pad)
        pushed = _pushed(pad, held)
        if pushed is None:
            self._holds.pop(pad, None)
        elif held is None or (held.way, held.by_stick) != (pushed.way, pushed.by_stick):
            self._holds[pad] = pushed
            yield _nudge(pad, pushed)


def _pushed(pad: Pad, held: _Hold | None) -> _Hold | None:
    if way := next((way for way in DIRECTIONS if f"dp{way}" in pad.down), None):
        return _Hold(way, by_stick=False)
    stick = pad.stick("left")
    if held and held.by_stick and stick.dot(DIRECTIONS[held.way]) > _NUDGE_UNTIL:
        return held
    way = max(DIRECTIONS, key=lambda way: stick.dot(DIRECTIONS[way]))
    return _Hold(way, by_stick=True) if stick.dot(DIRECTIONS[way]) > _NUDGE_FROM else None


def _nudge(pad: Pad, hold: _Hold) -> pygame.Event:
    fields = {"way": hold.way, "by_stick": hold.by_stick, "repeats": hold.repeats}
    return pygame.Event(PAD_NUDGE, fields, pad=pad)


def menu_input(event: pygame.Event) -> str:
    """Return a direction, "accept" or "back", if an event from any device means one."""
    if event.type == PAD_NUDGE:
        return str(event.way)
    if event.type == PAD_DOWN:
        return {"a": "accept", "b": "back", "start": "back"}.get(event.control, "")
    if event.type != pygame.KEYDOWN:
        return ""
    key = key_name(event)
    meanings = {"return": "accept", "keypad enter": "accept", "space": "accept", "escape": "back"}
    return key if key in DIRECTIONS else meanings.get(key, "")
