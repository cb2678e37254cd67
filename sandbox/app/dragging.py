"""Handles that change a character's keys when they are dragged. A whole drag is one undo."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import pygame

from sandbox.levels.model import Point
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.session import Session

_REACH = 14  # Pixels.


class Handle(NamedTuple):
    at: Point
    keys_for: Callable[[Point], Mapping[str, float]]  # What to set, to put it at a pixel.


class Handles:
    """Whoever draws the handles says where they are. A drag keeps the one that it began with."""

    def __init__(self, session: Session) -> None:
        self.shown: dict[str, Handle] = {}
        self._session = session
        self._held: Handle | None = None
        self._before: dict[str, object] = {}  # Each key that this drag has set, as it was.
        self._pointer: Point = -1, -1
        self._has_moved = False
        self._reach: float = _REACH

    @property
    def is_dragging(self) -> bool:
        return self._held is not None

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEMOTION:
            self._pointer, self._has_moved = event.pos, self.is_dragging
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._pointer, self._before = event.pos, {}
            self._held = next(filter(self._is_pointed_at, self.shown.values()), None)
        elif event.type == pygame.MOUSEBUTTONUP and self._held:
            self.apply()
            self._held = None
            return True
        else:
            return False
        return self.is_dragging

    def _is_pointed_at(self, handle: Handle) -> bool:
        return math.dist(handle.at, self._pointer) <= self._reach

    def apply(self) -> None:
        """Call it once a frame, since a mouse can send many moves in one."""
        if not (self._held and self._has_moved):
            return
        self._has_moved, session = False, self._session
        keys = self._held.keys_for(self._pointer)
        if keys and not self._before:
            session.character.remember()
        self._before = {key: session.tuning.get(key) for key in keys} | self._before
        for key, value in {**self._before, **keys}.items():
            session.edit(key, value)

    def draw(
        self, canvas: Canvas, shown: dict[str, Handle], color: theme.Color
    ) -> list[pygame.Rect]:
        """Take this frame's handles and draw them. Return what they cover."""
        self._reach = canvas.px(_REACH)
        self.shown = {name: h for name, h in shown.items() if canvas.rect.collidepoint(h.at)}
        for handle in self.shown.values():
            is_lit = self._is_pointed_at(handle)
            canvas.circle(handle.at, canvas.px(10 if is_lit else 8), color)
            canvas.circle(handle.at, canvas.px(4), theme.TEXT if is_lit else theme.PANEL)
        size = canvas.px(20), canvas.px(20)
        return [pygame.Rect((0, 0), size).move_to(center=h.at) for h in self.shown.values()]
