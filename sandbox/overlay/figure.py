"""The character, drawn in code: a jointed figure that squashes, stretches and kicks up dust."""

import math
from dataclasses import dataclass
from random import Random

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.pen import RISE
from sandbox.motor.traits import FEELS_GRAVITY
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.poses import Motion, Pose, choose_pose
from sandbox.overlay.theme import Color, mix
from sandbox.simulation.player import Player

_SHELLS: tuple[Color, ...] = (240, 244, 252), (130, 200, 255), (255, 150, 190), (170, 240, 130)
_VISOR: Color = 24, 32, 52
_PUFF_SECONDS = 0.45

Limb = tuple[Vec2d, Vec2d, float, Color]  # Two ends, a radius and a colour.


@dataclass
class _Puff:
    position: Vec2d
    velocity: Vec2d
    age: float = 0.0


class Figure:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.shell = _SHELLS[player.number % len(_SHELLS)]
        self._pose = Pose()
        self._time = self._stride = self._stretch = self._angle = self._dust_due = 0.0
        self._heading = 0.0  # Radians; from the side, 0 or pi.
        self._squat = 0.0
        self._tilt = 0.0  # Degrees by which it is drawn behind its turn, so that a flip is seen.
        self._up = player.motor.up
        self._was_grounded = True
        self._puffs: list[_Puff] = []
        self._random = Random(0)

    def notice_tick(self) -> None:
        """Catch take-offs and landings, which a frame could miss."""
        motor, landing_speed = self._player.motor, self._player.record.detail_of("land") or 0.0
        if landing_speed > 3:
            self._stretch = -min(landing_speed / 60, 0.32)
            self._kick_dust(int(min(landing_speed, 20) / 2), 2.6)
        elif self._was_grounded and not motor.grounded and motor.vertical_speed > 3:
            self._stretch = 0.22
            self._kick_dust(4, 1.4)
        self._was_grounded = motor.grounded

    def animate(self, dt: float, pace: float) -> None:
        """Game time runs at `pace`. Poses still ease into place when it stands still."""
        player = self._player
        motor, look = player.motor, player.look()
        speed = (motor.planar_velocity if look.category in FEELS_GRAVITY else motor.velocity).length
        self._time += dt * pace
        self._stride += dt * pace * min(4 + 1.7 * speed, 22) * (speed > 0.05)
        motion = Motion(motor.state, speed, self._stride, self._time)
        wanted = choose_pose(look.animator_id, look.category, motion)
        ease = 1 - math.exp(-26 * dt)
        self._pose = Pose(*(a + (b - a) * ease for a, b in zip(self._pose, wanted, strict=True)))
        self._squat += (
            min(max(2 - 2 * motor.height / player.motor.config.body.height, 0), 1.2) - self._squat
        ) * ease
        self._heading += math.remainder(motor.facing.angle - self._heading, math.tau) * ease
        self._angle += math.remainder(player.record.pose_angle - self._angle, 360) * ease
        self._stretch *= math.exp(-11 * dt)
        self._tilt = (self._tilt + motor.up.get_angle_degrees_between(self._up)) * (1 - ease)
        self._up = motor.up

        self._dust_due += wanted.dust * dt * pace
        self._kick_dust(int(self._dust_due), 1.0)
        self._dust_due %= 1
        for puff in self._puffs:
            puff.position += puff.velocity * dt
            puff.velocity *= math.exp(-5 * dt)
            puff.age += dt
        self._puffs = [puff for puff in self._puffs if puff.age < _PUFF_SECONDS]

    def _kick_dust(self, count: int, speed: float) -> None:
        motor, spread = self._player.motor, self._random.uniform
        for _ in range(count):
            velocity = (
                Vec2d(spread(-1, 1), spread(0.1 if self._player.side_view else -1, 0.6)) * speed
            )
            velocity = motor.to_world(velocity)
            self._puffs.append(
                _Puff(motor.position + Vec2d(0, motor.elevation * RISE) + velocity * 0.08, velocity)
            )

    def draw(
        self, canvas: Canvas, camera: Camera, at: Point, z: float, color: Color
    ) -> pygame.Rect:
        """Draw the figure with its position at `at`, and return the pixels that it takes up."""
        for puff in self._puffs:
            life = puff.age / _PUFF_SECONDS
            radius = camera.zoom * 0.13 * math.sin(math.pi * (0.25 + 0.75 * life))
            canvas.circle(
                camera.to_screen(puff.position), radius, mix(theme.MUTED, theme.SKY, life * 0.7)
            )
        record = self._player.record
        motor = self._player.motor
        is_turned = motor.angle or record.pose_angle or not record.build.assisted
        is_ball = is_turned and motor.height <= record.width
        if self._player.side_view:
            limbs = self._curled_up(color) if is_ball else self._from_the_side(color)
        else:
            self._draw_shadow(canvas, camera, at, z)
            limbs = self._curled_up(color) if is_ball else self._from_above(color, z)
            at = at[0], at[1] + max(z, 0) * RISE
        if turn := -camera.angle:
            limbs = [(a.rotated(turn), b.rotated(turn), size, tint) for a, b, size, tint in limbs]
        return _paint(canvas, camera.to_screen(at), camera.zoom, limbs)

    def _curled_up(self, color: Color) -> list[Limb]:
        """A ball, with a visor and a stripe that show it turning."""
        motor, radius = self._player.motor, self._player.record.capsule.radius
        middle = motor.center - motor.position
        turn = motor.angle + self._angle if self._player.side_view else math.degrees(self._heading)

        def at(x: float, y: float) -> Vec2d:
            return middle + Vec2d(x, y).rotated_degrees(turn) * radius

        return [
            (middle, middle, radius, self.shell),
            (at(-0.36, -0.6), at(-0.36, 0.6), 0.2 * radius, color),
            (at(0.2, 0), at(0.55, 0), 0.3 * radius, _VISOR),
            (at(0.55, -0.06), at(0.55, 0.06), 0.1 * radius, color),
        ]

    def _from_the_side(self, color: Color) -> list[Limb]:
        pose, squat = self._pose, self._squat
        hip = Vec2d(-0.2 * squat, pose.hip + (0.3 - pose.hip) * squat)
        spine = Vec2d(0, 1).rotated_degrees(-pose.lean - (66 - pose.lean) * squat)
        shoulder = hip + spine * 0.44
        head = shoulder + (spine + Vec2d(0, 0.6)).normalized() * (0.32 - 0.1 * squat)
        feet = [Vec2d(x, y * (1 - 0.7 * squat) + 0.08) for x, y in pose.feet]
        hands = [shoulder + Vec2d(x, y * (1 - 0.5 * squat)) for x, y in pose.hands]
        shade, far = mix(self.shell, theme.INK, 0.4), mix(color, theme.INK, 0.4)
        limbs: list[Limb] = [
            *_jointed(shoulder, hands[1], -0.28, 0.065, far),
            *_jointed(hip, feet[1], 0.38, 0.08, shade),
            *_jointed(hip, feet[0], 0.38, 0.085, self.shell),
            (hip + spine * 0.08, shoulder - spine * 0.06, 0.2, color),
            (head, head, 0.255, self.shell),
            (head + Vec2d(0.04, 0.01), head + Vec2d(0.15, 0.01), 0.115, _VISOR),
            (head + Vec2d(0.15, 0.04), head + Vec2d(0.15, -0.01), 0.036, color),
            *_jointed(shoulder, hands[0], -0.28, 0.07, mix(color, self.shell, 0.55)),
        ]
        size, tall = self._player.motor.config.body.height / 1.8, 1 + self._stretch
        wide, middle = math.cos(self._heading) / tall, Vec2d(0, self._player.motor.height / 2)
        motor = self._player.motor
        center = motor.center - motor.position  # Lower than its middle, if it has tumbled.
        turn = self._angle + self._tilt + motor.angle

        def place(point: Vec2d) -> Vec2d:
            scaled = Vec2d(point.x * wide * size, point.y * tall * size)
            return center + (scaled - middle).rotated_degrees(turn)

        return [
            (place(a), place(b), radius * size / tall**0.5, tint) for a, b, radius, tint in limbs
        ]

    def _from_above(self, color: Color, z: float) -> list[Limb]:
        pose = self._pose
        head = Vec2d(pose.lean / 260 + 0.1 * self._squat, 0)
        limbs: list[Limb] = []
        for side, (foot, _), (hand, raised) in zip((1, -1), pose.feet, pose.hands, strict=True):
            shoulder = Vec2d(0, 0.22 * side)
            limbs.insert(
                0,
                (
                    Vec2d(0, 0.12 * side),
                    Vec2d(foot * 0.9, 0.13 * side),
                    0.085,
                    mix(self.shell, theme.INK, 0.3),
                ),
            )
            limbs.append(
                (
                    shoulder,
                    Vec2d(hand * 0.8, (0.44 + 0.22 * raised) * side),
                    0.075,
                    mix(color, self.shell, 0.55),
                )
            )
        limbs += [
            (Vec2d(-0.03, -0.14), Vec2d(-0.03, 0.14), 0.19, color),
            (head, head, 0.19, self.shell),
            (head + Vec2d(0.12, -0.06), head + Vec2d(0.12, 0.06), 0.07, _VISOR),
        ]
        # Higher is nearer, and the bottom of a pit is far away.
        nearness = min(1 + 0.16 * z, 2) if z > 0 else max(1 + 0.8 * z, 0.1)
        size = (
            self._player.record.width
            / 0.55
            * nearness
            * (1 - self._stretch / 2 - 0.15 * self._squat)
        )
        turn = self._heading + math.radians(self._angle + self._player.motor.angle)
        return [
            (a.rotated(turn) * size, b.rotated(turn) * size, r * size, tint)
            for a, b, r, tint in limbs
        ]

    def _draw_shadow(self, canvas: Canvas, camera: Camera, at: Point, z: float) -> None:
        """The shadow lies on whatever is below. A pole, marked each half metre, rises from it."""
        if z < 0:
            return
        floor, radius = min(self._floor_below(), z), self._player.record.width * 0.62 * camera.zoom
        ink = mix(theme.SKY, theme.MUTED, 0.7)

        def above(height: float) -> Vec2d:
            return Vec2d(*camera.to_screen((at[0], at[1] + height * RISE)))

        shade = mix(theme.SKY, (0, 0, 0), 0.75 if theme.name == "dark" else 0.35)
        canvas.circle(above(floor), radius / (1 + 0.15 * (z - floor)), shade)
        canvas.circle(above(floor), radius, ink, 1)
        if z - floor > 0.1:
            canvas.line(above(floor), above(z), ink)
            for mark in range(1, min(int((z - floor) / 0.5), 40) + 1):
                middle = above(floor + 0.5 * mark)
                canvas.line(middle - Vec2d(4, 0), middle + Vec2d(4, 0), ink)

    def _floor_below(self) -> float:
        motor = self._player.motor
        if motor.grounded:
            return motor.elevation
        x, y = motor.position
        near = self._player.world.fixtures_within(x, y, x, y)
        under = (t.top for t in near if not t.is_zone and t.top < math.inf and t.contains(x, y))
        return max(under, default=0.0)


def _jointed(root: Vec2d, end: Vec2d, bone: float, radius: float, color: Color) -> list[Limb]:
    """Join two points with two bones. The sign of `bone` says which way the joint bends."""
    direction, length = (end - root).normalized_and_length()
    bend = math.copysign(math.sqrt(max(bone**2 - length**2 / 4, 0)), bone)
    joint = (root + end) / 2 + direction.perpendicular() * bend
    return [(root, joint, radius, color), (joint, end, radius, color)]


def _paint(canvas: Canvas, origin: Point, zoom: int, limbs: list[Limb]) -> pygame.Rect:
    """Draw at twice the size and scale down, which smooths every edge at once."""
    ends = [
        (origin[0] + x * zoom, origin[1] - y * zoom, r * zoom)
        for a, b, r, _ in limbs
        for x, y in (a, b)
    ]
    left, top = min(x - r for x, _, r in ends) - 2, min(y - r for _, y, r in ends) - 2
    right, bottom = max(x + r for x, _, r in ends) + 3, max(y + r for _, y, r in ends) + 3
    rect = pygame.Rect(left, top, right - left, bottom - top).clip(canvas.rect)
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
    canvas.surface.blit(pygame.transform.smoothscale(large, rect.size), rect)
    return rect
