"""Follows the players, and keeps them inside the part of the window that nothing covers."""

import math
from collections.abc import Sequence
from typing import Any

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Bounds, Point
from sandbox.levels.polygons import bounds_of

_ZOOMS = (0.23, 0.31, 0.42, 0.58, 0.77, 1, 1.3, 1.7, 2.3)  # Steps let scenery be cached.
_USUAL_ZOOM = 44  # Pixels a metre, at a scale of 1.
_LEAST_SEEN = 21.0, 11.0  # m across and up, before the user zooms in.
_MARGIN = 0.6  # m around what is kept in view.


class Camera:
    def __init__(self) -> None:
        self.zoom_step = _ZOOMS.index(1)
        self.zoom: Any = _USUAL_ZOOM  # Pixels a metre in this window.
        self.origin = 0, 0  # The pixel at which the world's (0, 0) is drawn.
        self.is_held = False  # By the user, so that it follows nothing.
        self.turns = False  # With the character, so that its up is always the screen's.
        self.angle = 0.0  # Radians anticlockwise, about the pixel `pivot`.
        self.pivot: Point = 0.0, 0.0
        self._focus: Point | None = None
        self._anchor: Point = 0.0, 0.0
        self._framing = math.inf  # The zoom at which everyone fits.

    def change_zoom(self, steps: int) -> None:
        self.zoom_step = min(max(self.zoom_step + steps, 0), len(_ZOOMS) - 1)

    def pan(self, dx: float, dy: float) -> None:
        """Move the world by so many pixels, and hold it there."""
        dx, dy = Vec2d(dx, dy).rotated(-self.angle)
        self.origin, self.is_held = (round(self.origin[0] + dx), round(self.origin[1] + dy)), True

    def zoom_about(self, pixel: Point, steps: int) -> None:
        """Zoom with what is at a pixel staying there, and hold."""
        (x, y), pixel = self.to_world(pixel), self._turned(pixel, -1)
        self.zoom = min(max(round(self.zoom * 1.25**steps), 4), 240)
        self.origin = round(pixel[0] - x * self.zoom), round(pixel[1] + y * self.zoom)
        self.is_held = True

    def let_go(self) -> None:
        """Follow again, starting from where it has been left."""
        if self.is_held:
            self._focus, self.is_held = self.to_world(self._anchor), False

    def turn_with(self, up: Vec2d, pivot: Point, dt: float) -> None:
        wanted = Vec2d(0, 1).get_angle_between(up) if self.turns else 0.0
        left = math.remainder(wanted - self.angle, math.tau) * math.exp(-8 * dt)
        self.angle, self.pivot = wanted - (left if abs(left) > 1e-3 else 0.0), pivot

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
        keep: Bounds | None = None,
    ) -> None:
        """Ease towards their middle plus `lead`. Characters `size` m across never leave `free`.

        It also keeps a region in view, if it is given one, as far as the characters allow.
        """
        if self.is_held:
            return
        box = bounds_of(places)
        center = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        spans = box.width + size / 0.6, box.height + size / 0.6
        fitting = self._frame(min(free.width / spans[0], free.height / spans[1]), len(places) > 1)
        self.zoom = zoom = max(int(min(self._usual_zoom(free, scale, keep), fitting)), 1)
        target = center[0] + lead[0], center[1] + lead[1]
        if keep and len(places) == 1:
            half_x, half_y = (side / zoom / 2 - _MARGIN for side in free.size)
            target = (
                _nearest_showing(target[0], keep.left, keep.right, half_x),
                _nearest_showing(target[1], keep.bottom, keep.top, half_y),
            )
        if self._focus is None:
            self._focus, self._anchor = target, free.center
        ease = 1 - math.exp(-5 * dt)
        focus, anchor = [], []
        for axis, sign in enumerate((1, -1)):
            at = self._anchor[axis] + (free.center[axis] - self._anchor[axis]) * ease
            aim = self._focus[axis] + (target[axis] - self._focus[axis]) * ease
            reach = (box.width, box.height)[axis] / 2 + size * 0.7
            slack = max(free.size[axis] / 2 - reach * zoom, 0) * (1 if keep else 0.8)
            stray = at + sign * (center[axis] - aim) * zoom - free.center[axis]
            focus.append(aim + sign * (stray - min(max(stray, -slack), slack)) / zoom)
            anchor.append(at)
        self._focus, self._anchor = (focus[0], focus[1]), (anchor[0], anchor[1])
        self.origin = round(anchor[0] - focus[0] * zoom), round(anchor[1] + focus[1] * zoom)

    def _usual_zoom(self, free: pygame.Rect, scale: float, keep: Bounds | None) -> float:
        across, up = _LEAST_SEEN
        usual = min(_USUAL_ZOOM * scale, free.width / across, free.height / up)
        usual = max(usual, _USUAL_ZOOM * 0.6)  # On a very small stage, the figure comes first.
        if keep:
            across, up = keep.width + 2 * _MARGIN, keep.height + 2 * _MARGIN
            usual = min(usual, free.width / across, free.height / up)
        return usual * _ZOOMS[self.zoom_step]

    def _frame(self, fitting: float, is_group: bool) -> float:
        """Each new zoom repaints the scenery, so a group's changes in steps, with play between."""
        if not is_group:
            return fitting
        if not fitting * 0.82 < self._framing <= fitting:
            self._framing = fitting * (0.94 if self._framing > fitting else 0.88)
        return self._framing

    def to_screen(self, point: Point) -> Point:
        pixel = self.origin[0] + point[0] * self.zoom, self.origin[1] - point[1] * self.zoom
        return self._turned(pixel, 1) if self.angle else pixel

    def to_world(self, pixel: Point) -> Point:
        x, y = self._turned(pixel, -1) if self.angle else pixel
        return (x - self.origin[0]) / self.zoom, (self.origin[1] - y) / self.zoom

    def way(self, vector: Point) -> Vec2d:
        """Return a vector of the world as it points among the pixels, at its own length."""
        return Vec2d(vector[0], -vector[1]).rotated(self.angle)

    def _turned(self, pixel: Point, sign: int) -> Point:
        return (Vec2d(*pixel) - self.pivot).rotated(sign * self.angle) + self.pivot

    def region(self, rect: pygame.Rect) -> Bounds:
        corners = rect.topleft, rect.topright, rect.bottomleft, rect.bottomright
        return bounds_of([*map(self.to_world, corners)])


def _nearest_showing(wanted: float, low: float, high: float, half: float) -> float:
    """Return the middle of a view, nearest to the one wanted, that shows from `low` to `high`.

    >>> _nearest_showing(0, low=5, high=12, half=10)
    2
    """
    return min(max(wanted, high - half), low + half) if high - low <= 2 * half else (low + high) / 2
