"""The part of the overlay that lives in the world: the trail, the vectors and the contacts."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import groupby, islice, pairwise

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.levels.polygons import bounds_of
from sandbox.motor.pen import RISE
from sandbox.motor.traits import WALK
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.labels import Label
from sandbox.overlay.theme import Color, ModeColors
from sandbox.simulation.player import Player
from sandbox.simulation.readout import Outcome

LEAP = 3.0  # m in one tick: a respawn, which is not drawn as travel.
_TRAIL_SECONDS = 3
_PIXELS_PER_SPEED = 14  # For each m/s, at any zoom.
_LONGEST_ARROW = 230  # Pixels.


class Trail:
    def __init__(self, tick_rate: int) -> None:
        self._points: deque[tuple[float, float, str]] = deque(maxlen=_TRAIL_SECONDS * tick_rate)

    def extend(self, player: Player) -> None:
        x, y, z, *_, mode = player.outcome()
        self._points.append((x, y + z * RISE, mode))

    def retrace(self, path: Sequence[Outcome]) -> None:
        """Follow a path from its last respawn."""
        leaps = (i for i, (a, b) in enumerate(pairwise(path), 1) if math.dist(a[:2], b[:2]) > LEAP)
        self._points.clear()
        self._points.extend((a.x, a.y + a.z * RISE, a.mode) for a in path[max(leaps, default=0) :])

    def clear(self) -> None:
        self._points.clear()

    def recent_modes(self) -> list[str]:
        """Return those that have had control in the last second, in turn."""
        second = islice(reversed(self._points), (self._points.maxlen or 0) // _TRAIL_SECONDS)
        return [mode for mode, _ in groupby(point[2] for point in second)][::-1]

    def draw(self, canvas: Canvas, camera: Camera, colors: ModeColors, tip: Point) -> list[Label]:
        """Draw it up to `tip`, and return a name for each stretch: colour alone would not do."""
        (left, top), zoom, seen = camera.origin, camera.zoom, canvas.rect.inflate(4000, 4000)
        points = [(left + x * zoom, top - y * zoom - 2, mode) for x, y, mode in self._points]
        if camera.angle:
            points = [(*camera.to_screen((x, y)), mode) for x, y, mode in self._points]
        if points:
            points[-1] = *camera.to_screen(tip), points[-1][2]
        labels: list[Label] = []
        line: list[Point] = []
        for mode, stretch in groupby(points, key=lambda point: point[2]):
            line = line[-1:] + [(x, y) for x, y, _ in stretch if seen.collidepoint(x, y)]
            if len(line) > 1:
                pygame.draw.lines(canvas.surface, colors[mode], False, line, canvas.px(2))
                labels.append(Label(mode, line[len(line) // 2], Vec2d(0, 1), colors[mode]))
        latest = {label.text: label for label in labels if label.text != WALK}
        return [*latest.values()][:-4:-1]


def draw_vectors(
    canvas: Canvas, camera: Camera, player: Player, shift: Vec2d, is_full: bool
) -> list[Label]:
    """Draw arrows and contacts, moved by `shift` to where the character is drawn between ticks.

    The facing and level ground's normal go without saying, unless the overlay `is_full`.
    """
    motor, labels = player.motor, []
    center = Vec2d(*camera.to_screen(motor.center + shift))

    def arrow(
        text: str, start: Vec2d, pixels: Vec2d, color: Color, width: float, dashed: bool = False
    ) -> None:
        direction, length = camera.way(pixels).normalized_and_length()
        if length > 3:
            tip = start + direction * min(length, _LONGEST_ARROW) * canvas.scale
            canvas.arrow(start, tip, color, width, dashed)
            labels.append(Label(text, tip, direction, color, start))

    def beside(vector: Vec2d, pixels: float) -> Vec2d:
        """Arrows often point the same way, so each has its own lane."""
        across = camera.way(vector).perpendicular().normalized()
        return center + across * (pixels if across.y >= 0 else -pixels) * canvas.scale

    velocity, stick = motor.velocity, motor.input.move
    arrow(f"velocity {velocity.length:.1f}", center, velocity * _PIXELS_PER_SPEED, theme.GOOD, 4)
    if target := motor.to_world(player.record.target or (0, 0)):
        arrow(
            f"target {target.length:.1f}",
            beside(target, 20),
            target * _PIXELS_PER_SPEED,
            theme.ACCENT,
            2,
            True,
        )
    arrow("stick", beside(stick, -20), stick / max(stick.length, 1) * 72, theme.STICK, 2)
    if is_full:
        facing = motor.to_world(motor.facing)
        arrow("facing", beside(facing, -40 if player.side_view else 0), facing * 44, theme.TEXT, 2)

    ground = motor.ground if player.side_view else None
    for name, contact in (("ground", ground), ("wall", motor.wall), ("ceiling", motor.ceiling)):
        if contact:
            point = Vec2d(*camera.to_screen(contact.point + shift))
            normal = camera.way(contact.normal)
            canvas.circle(point, canvas.px(5), theme.WARNING)
            if name == "ground" and contact.angle < 0.5 and not is_full:
                continue
            # The normal is drawn arriving from inside the surface, clear of the character.
            tail = point - normal * canvas.px(34)
            canvas.arrow(tail, point - normal * canvas.px(5), theme.WARNING, 2)
            angle = f" {contact.angle:.0f}°" if player.side_view else ""
            labels.append(Label(f"{name} normal{angle}", tail, -normal, theme.WARNING, point))
    return labels


def draw_collider(
    canvas: Canvas,
    camera: Camera,
    player: Player,
    at: Point,
    color: Color | None = None,
    width: int = 1,
) -> pygame.Rect:
    color = color or theme.mix(theme.SKY, theme.MUTED, 0.55)
    radius, spine, lift, lean = player.record.capsule
    if lean or camera.angle or player.motor.up.y < 1:  # It has tumbled, or turned.
        ends = (-lean / 2, lift), (lean / 2, lift + spine)
        first = math.atan2(spine or 1e-9, lean) + math.pi / 2
        rim = (
            Vec2d(radius, 0).rotated(first + math.pi * (half + step / 12)) + end
            for half, end in enumerate(ends)
            for step in range(13)
        )
        points = [camera.to_screen(player.motor.to_world(point) + at) for point in rim]
        canvas.outline(points, color, width)
        left, top, right, bottom = bounds_of(points)
        return pygame.Rect(left, top, right - left, bottom - top)
    x, y = camera.to_screen((at[0], at[1] + lift + spine + radius))
    rect = pygame.Rect(
        x - radius * camera.zoom, y, 2 * radius * camera.zoom, (spine + 2 * radius) * camera.zoom
    )
    if rect.colliderect(canvas.rect):
        pygame.draw.rect(canvas.surface, color, rect, width, round(radius * camera.zoom))
    return rect
