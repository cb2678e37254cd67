"""The character as it is seen: it takes poses, squashes, stretches and kicks up dust."""

import math

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.pen import RISE
from sandbox.motor.traits import FEELS_GRAVITY
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.juice import AfterImages, Dust
from sandbox.overlay.limbs import Limb, jointed, paint
from sandbox.overlay.poses import Motion, Pose, choose_pose
from sandbox.overlay.sprite import Sprite, transformed
from sandbox.overlay.theme import Color, mix
from sandbox.presentation.assets import Assets
from sandbox.simulation.player import Player

_SHELLS: tuple[Color, ...] = (240, 244, 252), (130, 200, 255), (255, 150, 190), (170, 240, 130)
_VISOR: Color = 24, 32, 52


class Figure:
    """Draws one player: as their sprite if they have one, and otherwise as the jointed figure."""

    def __init__(self, player: Player, assets: Assets) -> None:
        self.shell = _SHELLS[player.number % len(_SHELLS)]
        self.sprite: Sprite | None = None
        self.after_images = AfterImages()
        self._player = player
        self._assets = assets
        self._pose = Pose()
        self._time = self._stride = self._stretch = self._angle = 0.0
        self._heading = 0.0  # Radians; from the side, 0 or pi.
        self._squat = 0.0
        self._tilt = 0.0  # Degrees by which it is drawn behind its turn, so that a flip is seen.
        self._up = player.motor.up
        self._was_grounded = True
        self._dust = Dust(player.motor)

    def notice_tick(self) -> None:
        """Catch take-offs and landings, which a frame could miss."""
        motor, landing_speed = self._player.motor, self._player.record.detail_of("land") or 0.0
        if landing_speed > 3:
            self._stretch = max(-min(landing_speed / 60, 0.32) * motor.config.look.squash, -0.75)
            self._dust.kick(min(landing_speed, 20) / 2, 2.6)
        elif self._was_grounded and not motor.grounded and motor.vertical_speed > 3:
            self._stretch = min(0.22 * motor.config.look.squash, 1)
            self._dust.kick(4, 1.4)
        self._was_grounded = motor.grounded
        if self.sprite:
            self.sprite.notice_tick()

    def animate(self, dt: float, pace: float) -> None:
        """Game time runs at `pace`. Poses still ease into place when it stands still."""
        player = self._player
        motor, look = player.motor, player.look()
        speed = (motor.planar_velocity if look.category in FEELS_GRAVITY else motor.velocity).length
        self._time += dt * pace
        self._stride += dt * pace * min(4 + 1.7 * speed, 22) * (speed > 0.05)
        motion = Motion(motor.state, speed, self._stride, self._time)
        wanted = choose_pose(look.animator_id, look.category, motion)
        wanted = wanted._replace(lean=min(max(wanted.lean * motor.config.look.lean, -80), 80))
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

        self._dust.kick(wanted.dust * dt * pace, 1.0)
        self._dust.advance(dt)

        animations = self._assets.animations(player.tuning)
        if animations is not (self.sprite.animations if self.sprite else None):
            self.sprite = Sprite(player, animations) if animations else None
        if self.sprite:
            self.sprite.advance()

    def draw(
        self, canvas: Canvas, camera: Camera, at: Point, z: float, color: Color, is_hidden: bool
    ) -> pygame.Rect:
        """Draw it with its position at `at`, and return the pixels that it takes up."""
        player, motor = self._player, self._player.motor
        self._dust.draw(canvas, camera)
        if not player.side_view:
            self._draw_shadow(canvas, camera, at, z)
            at = at[0], at[1] + max(z, 0) * RISE
        if self.sprite:
            image, rect = self._as_sprite(self.sprite, camera, at, z)
        else:
            image, rect = self._as_limbs(canvas, camera, at, z, color)
        if is_hidden:
            return rect
        if trail := motor.config.look.trail:
            self.after_images.draw(canvas, camera, self._time, trail)
            if motor.velocity.length > 1:
                self.after_images.leave(image, camera.to_world(rect.center), self._time, trail)
        canvas.surface.blit(image, rect)
        return rect

    def _as_sprite(
        self, sprite: Sprite, camera: Camera, at: Point, z: float
    ) -> tuple[pygame.Surface, pygame.Rect]:
        motor, is_side = self._player.motor, self._player.side_view
        config, tall = motor.config, 1 + round(self._stretch, 2)
        is_overhead = config.look.from_above and not is_side
        # A crouch with no art of its own is still seen to fit under things.
        shrunk = 1 if sprite.is_the_modes_own or is_overhead else motor.height / config.body.height
        scale = Vec2d(1 / tall, tall * shrunk) * (1 if is_side or z >= 0 else max(1 + 0.8 * z, 0.1))
        turn = self._angle + self._tilt + motor.angle
        if is_overhead:
            turn += math.degrees(self._heading)
        else:
            turn -= (
                self._pose.lean
                * max(config.look.lean - 1, 0)
                / max(config.look.lean, 1)
                * motor.facing.x
            )
        x, y = sprite.center(stands=not is_overhead)
        middle = Vec2d(0, motor.height / 2 * (not is_overhead))
        pivot = motor.center - motor.position if is_side else middle
        center = at + pivot + (Vec2d(x * scale.x, y * scale.y) - middle).rotated_degrees(turn)
        image = transformed(
            sprite.animations.sheet.picture,
            sprite.frame.area,
            scale * camera.zoom / sprite.pixels_per_metre,
            turn - math.degrees(camera.angle),
            sprite.is_mirrored,
        )
        x, y = camera.to_screen(center)
        corner = math.floor(x - image.width / 2 + 0.501), math.floor(y - image.height / 2 + 0.501)
        return image, image.get_rect(topleft=corner)

    def _as_limbs(
        self, canvas: Canvas, camera: Camera, at: Point, z: float, color: Color
    ) -> tuple[pygame.Surface, pygame.Rect]:
        record, motor = self._player.record, self._player.motor
        is_turned = motor.angle or record.pose_angle or not record.build.assisted
        if is_turned and motor.height <= record.width:
            limbs = self._curled_up(color)
        else:
            limbs = (
                self._from_the_side(color) if self._player.side_view else self._from_above(color, z)
            )
        if turn := -camera.angle:
            limbs = [(a.rotated(turn), b.rotated(turn), size, tint) for a, b, size, tint in limbs]
        return paint(canvas.rect, camera.to_screen(at), camera.zoom, limbs)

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
            *jointed(shoulder, hands[1], -0.28, 0.065, far),
            *jointed(hip, feet[1], 0.38, 0.08, shade),
            *jointed(hip, feet[0], 0.38, 0.085, self.shell),
            (hip + spine * 0.08, shoulder - spine * 0.06, 0.2, color),
            (head, head, 0.255, self.shell),
            (head + Vec2d(0.04, 0.01), head + Vec2d(0.15, 0.01), 0.115, _VISOR),
            (head + Vec2d(0.15, 0.04), head + Vec2d(0.15, -0.01), 0.036, color),
            *jointed(shoulder, hands[0], -0.28, 0.07, mix(color, self.shell, 0.55)),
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
