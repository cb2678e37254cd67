"""Drawing on a surface, safely: SDL hangs on far-off coordinates, so everything is clipped."""

import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import pygame

from sandbox.files.text import write_atomically
from sandbox.levels.model import Point
from sandbox.levels.polygons import edges
from sandbox.overlay import theme
from sandbox.overlay.theme import Color

USUAL_SIZE = 1280, 720  # Of a window in which the scale is 1.


class Canvas:
    """Positions are in pixels. Sizes of text and widths of lines are multiplied by `scale`."""

    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface = surface
        self.scale = scale
        self.rect = surface.get_rect()
        self._limits = pygame.FRect(self.rect.inflate(64, 64))

    def px(self, size: float) -> int:
        return max(round(size * self.scale), 1)

    def text(
        self,
        text: str,
        at: Point,
        size: int = 16,
        color: Color = theme.TEXT,
        style: str = "regular",
        anchor: str = "midleft",
        width: int = 0,
        lines: int = 1,
    ) -> pygame.Rect:
        image = theme.text_image(text, self.px(size), color, style, max(width, 0), lines)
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

    def keycap(self, label: str, left: float, middle: float) -> pygame.Rect:
        width = max(self.measure(label, 14, "bold") + self.px(12), self.px(22))
        rect = pygame.Rect(left, middle - self.px(11), width, self.px(22))
        self.box(rect, theme.mix(theme.RAISED, theme.TEXT, 0.12), radius=5)
        self.text(label, rect.center, 14, style="bold", anchor="center")
        return rect

    def prompts(self, pairs: Iterable[tuple[str, str]], left: float, middle: float) -> None:
        """Draw a row of controls, each with what it does."""
        for control, meaning in pairs:
            left = self.keycap(control, left, middle).right + self.px(7)
            left = self.text(meaning, (left, middle), 16, theme.MUTED).right + self.px(20)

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


def canvas_on(target: pygame.Surface, text_size: float = 1.0) -> Canvas:
    """Scale in steps, so that dragging the window's edge does not render every font again."""
    scale = min(target.get_width() / USUAL_SIZE[0], target.get_height() / USUAL_SIZE[1]) * text_size
    return Canvas(target, round(max(scale, 0.25) * 20) / 20)
