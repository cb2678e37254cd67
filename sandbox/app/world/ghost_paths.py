"""Draws a marked stretch as it was played, and its ghost beside it."""

from collections.abc import Sequence

import pygame

from sandbox.analysis.ghost import Ghost, Stretch
from sandbox.levels.model import Point
from sandbox.motor.pen import RISE
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.vectors import LEAP, draw_collider
from sandbox.simulation.player import Player
from sandbox.simulation.readout import Outcome

_MOST_POINTS = 900


def draw_ghost(
    canvas: Canvas, camera: Camera, player: Player, stretch: Stretch, ghost: Ghost | None
) -> list[pygame.Rect]:
    """Return the places of its captions."""
    _draw_path(canvas, camera, stretch.path, theme.MUTED, 2)
    if ghost is None or ghost.differs_at is None:
        return []
    _draw_path(canvas, camera, ghost.path[ghost.differs_at - 1 :], theme.GHOST, 4)
    x, y = camera.to_screen(_place(ghost.path[ghost.differs_at - 1]))
    canvas.circle((x, y), canvas.px(8), theme.GHOST, 2)
    captions = {"differs from here": (x, y + canvas.px(20))}
    # After the stretch, it stays where it ended.
    index = min(player.clock.tick - stretch.frames[0].tick, len(ghost.path) - 1)
    if ghost.differs_at <= index:
        outline = draw_collider(canvas, camera, player, _place(ghost.path[index]), theme.GHOST, 3)
        captions[f"ghost: {ghost.path[index].mode}"] = outline.centerx, outline.top - canvas.px(12)
    return [canvas.text(t, at, 15, theme.GHOST, "bold", "center") for t, at in captions.items()]


def _place(outcome: Outcome) -> Point:
    return outcome.x, outcome.y + outcome.z * RISE


def _draw_path(
    canvas: Canvas, camera: Camera, path: Sequence[Outcome], color: theme.Color, width: int
) -> None:
    stride, seen = len(path) // _MOST_POINTS + 1, canvas.rect.inflate(600, 600)
    lines: list[list[Point]] = [[]]
    last = path[0]
    for outcome in path[::stride]:
        point = camera.to_screen(_place(outcome))
        leapt = abs(outcome.x - last.x) + abs(outcome.y - last.y) > LEAP * stride
        if lines[-1] and (leapt or not seen.collidepoint(point)):
            lines.append([])
        if seen.collidepoint(point):
            lines[-1].append(point)
        last = outcome
    for line in lines:
        if len(line) > 1:
            pygame.draw.lines(canvas.surface, color, False, line, canvas.px(width))
