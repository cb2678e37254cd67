"""Words in the world. Each is put where it covers nothing that matters, or else left out."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.theme import Color

_GAPS = 5, 16, 30, 50, 76  # Pixels from its point, nearest first.
_UP, _DOWN = Vec2d(0, -1), Vec2d(0, 1)


class Label(NamedTuple):
    text: str
    at: Point
    away: Vec2d  # The side of that point on which it would rather be.
    color: Color
    tail: Point | None = None  # Where its arrow starts.


def place_labels(
    canvas: Canvas, labels: list[Label], keep_clear: Iterable[pygame.Rect]
) -> list[pygame.Rect]:
    """Write them, most important first, and return where those that found room are."""
    taken, placed = list(keep_clear), []
    arrows = [(label.tail, label.at) for label in labels if label.tail]
    for label in labels:
        if canvas.rect.collidepoint(label.at) and (rect := _room(canvas, label, taken, arrows)):
            taken.append(rect)
            placed.append(rect)
            canvas.box(rect, theme.PANEL, radius=5)
            canvas.text(label.text, rect.center, 14, label.color, "bold", "center")
    return placed


def _room(
    canvas: Canvas, label: Label, taken: list[pygame.Rect], arrows: list[tuple[Point, Point]]
) -> pygame.Rect | None:
    size = canvas.measure(label.text, 14, "bold") + canvas.px(10), canvas.px(19)
    rect = pygame.Rect((0, 0), size)
    for gap, way in product(_GAPS, (label.away, _UP, _DOWN, -label.away)):
        offset = Vec2d(way.x * rect.width / 2, way.y * rect.height / 2) + way * canvas.px(gap)
        rect.center = (offset + label.at).int_tuple
        rect.clamp_ip(canvas.rect)
        if rect.collidelist(taken) < 0 and not any(rect.clipline(*line) for line in arrows):
            return rect
    return None
