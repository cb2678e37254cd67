"""Rounded strokes, from which the jointed figure is made."""

import math

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.overlay import theme
from sandbox.overlay.theme import Color

Limb = tuple[Vec2d, Vec2d, float, Color]  # Two ends, a radius and a colour.


def jointed(root: Vec2d, end: Vec2d, bone: float, radius: float, color: Color) -> list[Limb]:
    """Join two points with two bones. The sign of `bone` says which way the joint bends."""
    direction, length = (end - root).normalized_and_length()
    bend = math.copysign(math.sqrt(max(bone**2 - length**2 / 4, 0)), bone)
    joint = (root + end) / 2 + direction.perpendicular() * bend
    return [(root, joint, radius, color), (joint, end, radius, color)]


def paint(
    seen: pygame.Rect, origin: Point, zoom: int, limbs: list[Limb]
) -> tuple[pygame.Surface, pygame.Rect]:
    """Draw at twice the size and scale down, which smooths every edge at once."""
    ends = [
        (origin[0] + x * zoom, origin[1] - y * zoom, r * zoom)
        for a, b, r, _ in limbs
        for x, y in (a, b)
    ]
    left, top = min(x - r for x, _, r in ends) - 2, min(y - r for _, y, r in ends) - 2
    right, bottom = max(x + r for x, _, r in ends) + 3, max(y + r for _, y, r in ends) + 3
    rect = pygame.Rect(left, top, right - left, bottom - top).clip(seen)
    large = pygame.Surface((rect.width * 2, rect.height * 2), pygame.SRCALPHA)
    large.fill((*theme.INK, 0))
    strokes = [*zip(ends[::2], ends[1::2], (color for *_, color in limbs), strict=True)]
    # A dark edge first, so that it shows against a bright sky or a map's art.
    rim = 1 if theme.name == "dark" else 1.8
    edges = [((x, y, radius + rim), end, theme.INK) for (x, y, radius), end, _ in strokes]
    for (ax, ay, radius), (bx, by, _), color in (*edges, *strokes):
        a, b = (
            pygame.Vector2(ax - rect.x, ay - rect.y) * 2,
            pygame.Vector2(bx - rect.x, by - rect.y) * 2,
        )
        pygame.draw.circle(large, color, a, radius * 2)
        if a != b:
            side = (b - a).normalize().rotate(90) * (radius * 2 - 0.7)
            pygame.draw.polygon(large, color, (a + side, b + side, b - side, a - side))
            pygame.draw.circle(large, color, b, radius * 2)
    return pygame.transform.smoothscale(large, rect.size), rect
