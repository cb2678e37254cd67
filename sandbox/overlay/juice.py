"""What a character leaves behind it: puffs of dust, and after-images."""

import math
from collections import deque
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.motor import Motor
from sandbox.motor.pen import RISE
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas

_PUFF_SECONDS = 0.45
_IMAGES = 6  # In a trail, however long it lasts.
_FIRST_OPACITY = 120


@dataclass
class _Puff:
    position: Vec2d
    velocity: Vec2d
    age: float = 0.0


class Dust:
    def __init__(self, motor: Motor) -> None:
        self._motor = motor
        self._puffs: list[_Puff] = []
        self._due = 0.0
        self._random = Random(0)

    def kick(self, puffs: float, speed: float) -> None:
        """A fraction of a puff is owed until there is a whole one."""
        motor, spread = self._motor, self._random.uniform
        count, self._due = divmod(self._due + puffs * motor.config.look.dust, 1)
        feet, lowest = (
            motor.position + Vec2d(0, motor.elevation * RISE),
            0.1 if motor.view == "side" else -1,
        )
        for _ in range(int(count)):
            velocity = motor.to_world(Vec2d(spread(-1, 1), spread(lowest, 0.6)) * speed)
            self._puffs.append(_Puff(feet + velocity * 0.08, velocity))

    def advance(self, dt: float) -> None:
        for puff in self._puffs:
            puff.position += puff.velocity * dt
            puff.velocity *= math.exp(-5 * dt)
            puff.age += dt
        self._puffs = [puff for puff in self._puffs if puff.age < _PUFF_SECONDS]

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        for puff in self._puffs:
            life = puff.age / _PUFF_SECONDS
            radius = camera.zoom * 0.13 * math.sin(math.pi * (0.25 + 0.75 * life))
            color = theme.mix(theme.MUTED, theme.SKY, life * 0.7)
            canvas.circle(camera.to_screen(puff.position), radius, color)


class _AfterImage(NamedTuple):
    image: pygame.Surface
    center: Point  # In the world.
    time: float


class AfterImages:
    def __init__(self) -> None:
        self._images: deque[_AfterImage] = deque(maxlen=_IMAGES)
        self._zoom = 0

    def clear(self) -> None:
        self._images.clear()

    def draw(self, canvas: Canvas, camera: Camera, now: float, seconds: float) -> None:
        if camera.zoom != self._zoom:
            self._zoom = camera.zoom
            self.clear()
        for image, center, time in self._images:
            if 0 <= now - time < seconds:
                image.set_alpha(round(_FIRST_OPACITY * (1 - (now - time) / seconds)))
                canvas.surface.blit(image, image.get_rect(center=camera.to_screen(center)))

    def leave(self, image: pygame.Surface, center: Point, now: float, seconds: float) -> None:
        if not self._images or now - self._images[-1].time >= seconds / _IMAGES:
            self._images.append(_AfterImage(image.copy(), center, now))
