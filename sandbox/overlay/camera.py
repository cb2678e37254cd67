"""Follows the players, and keeps them inside the part of the window that nothing covers."""

import math
from collections.abc import Sequence
from typing import Any

import pygame

from sandbox.levels.model import Point
from sandbox.levels.polygons import bounds_of

_ZOOMS = (12, 16, 22, 30, 40, 52, 68, 90, 120)  # Pixels a metre. Steps let scenery be cached.


class Camera:
    def __init__(self) -> None:
        self.zoom_step = _ZOOMS.index(52)
        self.zoom: Any = 52  # Pixels a metre in this window.
        self.origin = 0, 0  # The pixel at which the world's (0, 0) is drawn.
        self._focus: Point | None = None
        self._anchor: Point = 0.0, 0.0
        self._framing = math.inf  # The zoom at which everyone fits.

    def change_zoom(self, steps: int) -> None:
        self.zoom_step = min(max(self.zoom_step + steps, 0), len(_ZOOMS) - 1)

    def cut(self) -> None:
        """Be on the character at once."""
        self._focus = None

    def follow(
        self,
        places: Sequence[Point],
        lead: Point,
        size: float,
        free: pygame.Rect,
        scale: float,
        dt: float,
    ) -> None:
        """Ease towards their middle plus `lead`. Characters `size` m across never leave `free`."""
        box = bounds_of(places)
        center = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        spans = box.width + size / 0.6, box.height + size / 0.6
        fitting = self._frame(min(free.width / spans[0], free.height / spans[1]), len(places) > 1)
        self.zoom = zoom = max(round(min(_ZOOMS[self.zoom_step] * scale, fitting)), 1)
        if self._focus is None:
            self._focus, self._anchor = (center[0] + lead[0], center[1] + lead[1]), free.center
        ease = 1 - math.exp(-5 * dt)
        focus, anchor = [], []
        for axis, sign in enumerate((1, -1)):
            at = self._anchor[axis] + (free.center[axis] - self._anchor[axis]) * ease
            aim = self._focus[axis] + (center[axis] + lead[axis] - self._focus[axis]) * ease
            reach = (box.width, box.height)[axis] / 2 + size * 0.7
            slack = max(free.size[axis] / 2 - reach * zoom, 0) * 0.8
            stray = at + sign * (center[axis] - aim) * zoom - free.center[axis]
            focus.append(aim + sign * (stray - min(max(stray, -slack), slack)) / zoom)
            anchor.append(at)
        self._focus, self._anchor = (focus[0], focus[1]), (anchor[0], anchor[1])
        self.origin = round(anchor[0] - focus[0] * zoom), round(anchor[1] + focus[1] * zoom)

    def _frame(self, fitting: float, is_group: bool) -> float:
        """Each new zoom repaints the scenery, so a group's changes in steps, with play between."""
        if not is_group:
            return fitting
        if not fitting * 0.82 < self._framing <= fitting:
            self._framing = fitting * (0.94 if self._framing > fitting else 0.88)
        return self._framing

    def to_screen(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.zoom, self.origin[1] - point[1] * self.zoom

    def to_world(self, pixel: Point) -> Point:
        return (pixel[0] - self.origin[0]) / self.zoom, (self.origin[1] - pixel[1]) / self.zoom

    def region(self, rect: pygame.Rect) -> tuple[float, float, float, float]:
        return *self.to_world(rect.bottomleft), *self.to_world(rect.topright)
