"""Where a character's `[camera]` wants to look, and how much it shakes."""

import math
from random import Random

import pygame
from pymunk import Vec2d

from sandbox.motor.pen import RISE
from sandbox.motor.presentation import CameraConfig
from sandbox.motor.traits import FEELS_GRAVITY
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.labels import Label
from sandbox.simulation.player import Player

_SHAKES_FROM, _SHAKES_MOST = 10.0, 30.0  # m/s of a landing.
_SHAKE_REACH = 0.3  # m, at full strength.
_SHAKE_FADE = 9.0  # 1/s


class Aim:
    """Owns the camera's target. The camera eases towards it."""

    def __init__(self) -> None:
        self.target: Vec2d | None = None  # The middle of the dead zone.
        self.point = Vec2d.zero()  # What the dead zone is dragged along by.
        self._subject = self._headroom = Vec2d.zero()
        self._footing: float | None = None  # How high the subject was, when it last stood.
        self._up = Vec2d(0, 1)
        self._strength = 0.0
        self._random = Random(0)

    def cut(self) -> None:
        self.target = self._footing = None

    def follow(
        self, player: Player, subject: Vec2d, z: float, is_moving: bool, angle: float
    ) -> Vec2d:
        """Return the target for a subject, which is one player or the middle of them all."""
        motor, config, self._subject = player.motor, player.motor.config.camera, subject
        height = subject.dot(motor.up) if player.side_view else max(z, 0) * RISE
        if motor.up != self._up:
            self._up, self._footing = motor.up, None
        if motor.grounded or player.record.category not in FEELS_GRAVITY or self._footing is None:
            self._footing = height
        jump = max(height - self._footing, 0)  # A fall below its footing is no jump.
        self.point = subject - motor.up * jump * config.ignore_jumps
        self.point += motor.to_world(motor.planar_velocity) * config.look_ahead * is_moving
        # The dead zone's sides are the screen's, which may have turned.
        x, y = (self.point - (self.point if self.target is None else self.target)).rotated(-angle)
        across, up = _dead_zone(config)
        inside = Vec2d(min(max(x, -across), across), min(max(y, -up), up))
        self.target = self.point - inside.rotated(angle)
        self._headroom = motor.up * config.headroom * player.side_view
        return self.target + self._headroom

    def notice_tick(self, player: Player) -> None:
        record = player.record
        landing = ((record.detail_of("land") or 0) - _SHAKES_FROM) / (_SHAKES_MOST - _SHAKES_FROM)
        rumble = record.rumble[0] if record.rumble else 0
        self._strength = max(self._strength, min(landing, 1), rumble, "die" in player.motor.events)

    def shake(self, amount: float, dt: float) -> Vec2d:
        """Return how far, in metres, this frame is shaken."""
        self._strength *= math.exp(-_SHAKE_FADE * dt) if self._strength > 0.01 else 0
        reach = _SHAKE_REACH * amount * self._strength
        return Vec2d(reach, 0).rotated(self._random.uniform(0, math.tau))

    def draw_zones(
        self, canvas: Canvas, camera: Camera, config: CameraConfig
    ) -> tuple[list[Label], list[pygame.Rect]]:
        """Show the dead zone, the aim and the camera's lag. Return labels, and what they avoid."""
        if self.target is None:
            return [], []
        color, px = theme.GHOST, canvas.px
        target, point = Vec2d(*camera.to_screen(self.target)), Vec2d(*camera.to_screen(self.point))
        seen = Vec2d(*camera.to_screen(camera.focus - self._headroom))
        pygame.draw.rect(canvas.surface, theme.MUTED, camera.limit, 1)
        labels = [
            Label("the character stays inside", camera.limit.midtop, Vec2d(0, 1), theme.MUTED)
        ]
        zone = pygame.Rect((0, 0), Vec2d(*_dead_zone(config)) * 2 * camera.zoom).move_to(
            center=seen
        )
        if config.dead_zone:
            pygame.draw.rect(canvas.surface, color, zone, px(2))
            labels.append(Label("dead zone", zone.topleft, Vec2d(-1, -1), color))
        for arm in (Vec2d(px(9), 0), Vec2d(0, px(9))):
            canvas.line(seen - arm, seen + arm, color)
        canvas.line(camera.to_screen(self._subject), point, theme.ACCENT)
        canvas.circle(point, px(5), theme.ACCENT, px(2))
        if point.get_distance(camera.to_screen(self._subject)) > px(20):
            labels.append(Label("aim", point, Vec2d(0, -1), theme.ACCENT))
        if target.get_distance(seen) > px(20):
            labels.append(Label("camera", seen, Vec2d(0, -1), color))
        return labels, [zone.inflate(px(18), px(18))]


def _dead_zone(config: CameraConfig) -> tuple[float, float]:
    return config.dead_zone, config.dead_zone * config.dead_zone_aspect
