"""Draws a marked stretch as it was played, and its ghost beside it."""

from collections.abc import Sequence

import pygame
from pymunk import Vec2d

from sandbox.analysis.ghost import Ghost, Stretch
from sandbox.analysis.landing import Run
from sandbox.analysis.outcome import matching_flight
from sandbox.levels.model import Point
from sandbox.levels.polygons import bounds_of
from sandbox.motor.pen import RISE
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.labels import Label
from sandbox.overlay.vectors import LEAP, draw_collider
from sandbox.simulation.player import Player
from sandbox.simulation.readout import Outcome

_MOST_POINTS = 900
_DEEPEST = 12.0  # m below where a run began. A fall out of the level is framed no further.


def draw_ghost(
    canvas: Canvas, camera: Camera, player: Player, stretch: Stretch, ghost: Ghost | None
) -> tuple[list[Label], list[pygame.Rect]]:
    """Return its labels, and the place of the ghost's outline."""
    _draw_path(canvas, camera, stretch.path, theme.MUTED, 2)
    _mark_death(canvas, camera, stretch.run, theme.MUTED)
    if ghost is None:
        return [], []
    differs = ghost.differs_at is not None
    color, labels, outlines = theme.GHOST if differs else theme.TEXT, [], []
    if ghost.outcome:
        flight = matching_flight(stretch.run, ghost)
        path = [ghost.path[at] for at in flight] if flight else ghost.life[-1:]
        # A miss is told where it went wrong, and not at the bottom of the pit.
        end = next(
            (at for at in reversed(path) if at.y + at.z >= path[0].y + path[0].z - 0.01), path[-1]
        )
        words = ghost.outcome.partition(";")[0]
        labels.append(Label(words, camera.to_screen(_place(end)), Vec2d(0, 1), color))
    if ghost.differs_at is not None:
        _draw_path(canvas, camera, ghost.path[ghost.differs_at - 1 :], theme.GHOST, 4)
        _mark_death(canvas, camera, ghost, theme.GHOST)
        # Once the stretch is over, it stays where it ended.
        tick, life = player.clock.tick, ghost.life
        index = tick - stretch.frames[0].tick if tick < stretch.frames[-1].tick else len(life) - 1
        if ghost.differs_at <= index < len(ghost.path):
            place = _place(ghost.path[index])
            outlines.append(outline := draw_collider(canvas, camera, player, place, theme.GHOST, 3))
            labels.append(
                Label(f"ghost: {ghost.path[index].mode}", outline.midtop, Vec2d(0, -1), color)
            )
    return labels, outlines


def corners_to_frame(stretch: Stretch, ghost: Ghost | None) -> list[Point]:
    """Return two corners of the box that holds the stretch and its ghost."""
    runs = [stretch.run, *filter(None, [ghost])]
    box = bounds_of([_place(at) for run in runs for at in run.life])
    lowest = (
        max(box.bottom, stretch.path[0].y - _DEEPEST) if stretch.run.first("die") else box.bottom
    )
    return [(box.left - 1, lowest), (box.right + 1, box.top + 1.8)]


def jump_arc(camera: Camera, stretch: Stretch, ghost: Ghost) -> list[Point]:
    """Return the pixels of the ghost's last flight, if that was a core jump."""
    flight = matching_flight(stretch.run, ghost)
    if flight is None or "jump" not in ghost.events[flight.start + 1]:
        return []
    return [camera.to_screen(_place(ghost.path[at])) for at in flight]


def _place(outcome: Outcome) -> Point:
    return outcome.x, outcome.y + outcome.z * RISE


def _mark_death(canvas: Canvas, camera: Camera, run: Run, color: theme.Color) -> None:
    if run.first("die"):
        at, arm = Vec2d(*camera.to_screen(_place(run.life[-1]))), canvas.px(7)
        for slope in (1, -1):
            canvas.line(at - Vec2d(arm, arm * slope), at + Vec2d(arm, arm * slope), color, 3)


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
