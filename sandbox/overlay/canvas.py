"""Drawing on a surface, safely: SDL hangs on far-off coordinates, so everything is clipped."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pygame

from sandbox.files.text import write_atomically
from sandbox.levels.model import Point
from sandbox.levels.polygons import edges
from sandbox.overlay import theme
from sandbox.overlay.theme import Color

USUAL_SIZE = 1280, 720  # Of a window in which the scale is 1.
LEAST_SCALE = 0.85  # Any less, and rows would be too low for the smallest text.


class Canvas:
    """Positions are in pixels. Sizes of text and widths of lines are multiplied by `scale`."""

    def __init__(
        self, surface: pygame.Surface, scale: float, rect: pygame.Rect | None = None
    ) -> None:
        """`rect` is the part of the surface that it is for, if that is not all of it."""
        self.surface = surface
        self.scale = scale
        self.rect = surface.get_rect() if rect is None else rect
        self._limits = pygame.FRect(self.rect.inflate(64, 64))

    @property
    def style(self) -> tuple[float, str]:
        """What a picture that is kept must be drawn again for: the scale and the theme."""
        return self.scale, theme.name

    @contextmanager
    def within(self, rect: pygame.Rect) -> Iterator["Canvas"]:
        """Yield a canvas that cannot draw outside a rectangle."""
        before = self.surface.get_clip()
        self.surface.set_clip(rect)
        try:
            yield Canvas(self.surface, self.scale, rect)
        finally:
            self.surface.set_clip(before)

    def px(self, size: float) -> int:
        return max(round(size * self.scale), 1)

    def text(
        self,
        text: str,
        at: Point,
        size: int = 16,
        color: Color | None = None,
        style: str = "regular",
        anchor: str = "midleft",
        width: int = 0,
        lines: int = 1,
    ) -> pygame.Rect:
        image = theme.text_image(
            text, self.px(size), color or theme.TEXT, style, max(width, 0), lines
        )
        if max(abs(at[0]), abs(at[1])) > 1e5:
            return pygame.Rect()
        rect = image.get_rect(**{anchor: (round(at[0]), round(at[1]))})
        self.surface.blit(image, rect)
        return rect

    def measure(self, text: str, size: int, style: str = "regular") -> int:
        return theme.text_image(text, self.px(size), theme.TEXT, style).get_width()

    def box(
        self, rect: pygame.Rect, color: Color, edge: Color | None = None, radius: int = 8
    ) -> None:
        pygame.draw.rect(self.surface, color, rect, border_radius=self.px(radius))
        if edge:
            pygame.draw.rect(self.surface, edge, rect, self.px(1), self.px(radius))

    def keycap_width(self, label: str) -> int:
        return max(self.measure(label, 14, "bold") + self.px(12), self.px(22))

    def prompt_width(self, control: str, meaning: str) -> int:
        return self.keycap_width(control) + self.measure(meaning, 16) + self.px(24)

    def keycap(self, label: str, left: float, middle: float) -> pygame.Rect:
        rect = pygame.Rect(left, middle - self.px(11), self.keycap_width(label), self.px(22))
        self.box(rect, theme.mix(theme.RAISED, theme.TEXT, 0.12), radius=5)
        self.text(label, rect.center, 14, style="bold", anchor="center")
        return rect

    def checkbox(self, box: pygame.Rect, is_on: bool) -> None:
        self.box(box, theme.RAISED, theme.MUTED, radius=3)
        if is_on:
            dip = box.x + self.px(6), box.y + self.px(11)
            self.line((box.x + self.px(3), box.y + self.px(7)), dip, theme.TEXT)
            self.line(dip, (box.x + self.px(12), box.y + self.px(3)), theme.TEXT)

    def prompts(
        self,
        pairs: Iterable[tuple[str, str]],
        left: float,
        middle: float,
        color: Color | None = None,
    ) -> None:
        """Draw a row of controls, each with what it does."""
        for control, meaning in pairs:
            left = self.keycap(control, left, middle).right + self.px(7)
            left = self.text(meaning, (left, middle), 16, color or theme.MUTED).right + self.px(17)

    def line(self, a: Point, b: Point, color: Color, width: float = 2) -> None:
        if not (self._limits.collidepoint(a) and self._limits.collidepoint(b)):
            inside = self._clipped([a, b])
            if not inside:
                return
            a, b = min(inside), max(inside)
        pygame.draw.aaline(self.surface, color, a, b, self.px(width))

    def dashes(self, a: Point, b: Point, color: Color, width: float = 2) -> None:
        length = math.dist(a, b)
        count = min(max(round(length / self.px(12)), 1), 200)
        for index in range(count):
            start, end = index / count, (index + 0.6) / count
            self.line(between(a, b, start), between(a, b, end), color, width)

    def arrow(
        self, a: Point, b: Point, color: Color, width: float = 3, dashed: bool = False
    ) -> None:
        length = math.dist(a, b)
        if length < 2:
            return
        neck = between(b, a, min(self.px(6 + 2 * width) / length, 1))
        (self.dashes if dashed else self.line)(a, neck, color, width)
        side_x, side_y = (b[1] - neck[1]) / 2, (neck[0] - b[0]) / 2
        head = [b, (neck[0] + side_x, neck[1] + side_y), (neck[0] - side_x, neck[1] - side_y)]
        self.polygon(head, color)

    def polygon(self, points: Sequence[Point], color: Color | tuple[int, int, int, int]) -> None:
        if len(points := self._clipped(points)) >= 3:
            pygame.draw.polygon(self.surface, color, points)
            if len(color) == 3:
                pygame.draw.aalines(self.surface, color, True, points)

    def outline(self, points: Sequence[Point], color: Color, width: float = 2) -> None:
        for a, b in edges(points):
            self.line(a, b, color, width)

    def circle(self, center: Point, radius: float, color: Color, width: float = 0) -> None:
        if radius > 400:
            points = circle_points(center, radius)
            self.outline(points, color, width) if width else self.polygon(points, color)
        elif self._limits.inflate(2 * radius, 2 * radius).collidepoint(center):
            pygame.draw.aacircle(
                self.surface, color, center, max(radius, 1), self.px(width) if width else 0
            )

    def _clipped(self, points: Sequence[Point]) -> Sequence[Point]:
        limits = self._limits
        if all(map(limits.collidepoint, points)):
            return points
        sides = (
            (0, limits.left, 1),
            (0, limits.right, -1),
            (1, limits.top, 1),
            (1, limits.bottom, -1),
        )
        for axis, limit, sign in sides:
            kept = []
            for a, b in edges(points) if points else ():
                depth_a, depth_b = sign * (a[axis] - limit), sign * (b[axis] - limit)
                if depth_a >= 0:
                    kept.append(a)
                if depth_a * depth_b < 0:
                    kept.append(between(a, b, depth_a / (depth_a - depth_b)))
            points = kept
        return points


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def circle_points(center: Point, radius: float, count: int = 96) -> list[Point]:
    angles = (math.tau * index / count for index in range(count))
    return [(center[0] + radius * math.cos(a), center[1] + radius * math.sin(a)) for a in angles]


def save_png(surface: pygame.Surface, path: Path) -> None:
    image = io.BytesIO()
    pygame.image.save(surface, image, "image.png")
    write_atomically(path, image.getvalue())


def scale_for(size: tuple[int, int], text_size: float = 1.0) -> float:
    """A small window reflows rather than shrinks, and a large one shows more as well as larger.

    >>> [scale_for(size) for size in ((700, 800), (1280, 720), (1920, 1080))]
    [1.0, 1.0, 1.25]
    """
    growth = max(min(size[0] / USUAL_SIZE[0], size[1] / USUAL_SIZE[1]), 1)
    scale = min((1 + growth) / 2 * text_size, size[0] / 640, size[1] / 440)
    # In steps, so that dragging the window's edge does not render every font again.
    return max(math.floor(scale * 20 + 1e-6) / 20, LEAST_SCALE)


def canvas_on(target: pygame.Surface, text_size: float = 1.0) -> Canvas:
    return Canvas(target, scale_for(target.get_size(), text_size))
