"""One player as they are drawn: between two ticks, with a figure and a trail."""

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.pen import RISE, Stroke
from sandbox.overlay import vectors
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.figure import Figure
from sandbox.overlay.impulses import Impulses
from sandbox.overlay.labels import Label
from sandbox.overlay.strokes import draw_gauge, draw_image, draw_stroke
from sandbox.overlay.theme import ModeColors
from sandbox.presentation.assets import Assets
from sandbox.simulation.player import Player

_AHEAD = 3.0  # m
_USUAL_DENSITY = 16  # Pixels a metre of a module's image, if the character does not say.


class Actor:
    def __init__(self, player: Player, assets: Assets) -> None:
        self.player = player
        self.figure = Figure(player, assets)
        self.is_hidden = False  # By a module that draws it in its own way.
        self._assets = assets
        self._images: list[Stroke] = []
        self._image_places: set[Point] = set()  # As they were before this tick.
        self.trail = vectors.Trail(player.clock.rate)
        self.impulses = Impulses()
        self.at, self.z = Vec2d.zero(), 0.0  # Where it is drawn.
        self.respawns = 0
        self._before = self._after = self._place()
        self._up = player.motor.up

    def _place(self) -> tuple[float, float, float]:
        return *self.player.motor.position, self.player.motor.elevation

    def notice_tick(self, respawns: int) -> None:
        if respawns != self.respawns:
            self.respawns = respawns
            self.notice_jump_cut()
        # A turn moves the feet, and it is the centre that must be seen to travel smoothly.
        motor, (x, y, z) = self.player.motor, self._after
        swing = (self._up - motor.up) * motor.height / 2
        self._before, self._after, self._up = (x + swing.x, y + swing.y, z), self._place(), motor.up
        self._image_places = {stroke.start for stroke in self._images}
        self.figure.notice_tick()
        self.trail.extend(self.player)
        self.impulses.notice_tick(self.player.record.impulses, self.player.clock.dt)

    def notice_jump_cut(self) -> None:
        """It is somewhere else, and did not travel there."""
        self._before = self._after = self._place()
        self._up = self.player.motor.up
        self.trail.clear()
        self.impulses.clear()
        self.figure.after_images.clear()

    def interpolate(self, alpha: float) -> None:
        x, y, z = (a + (b - a) * alpha for a, b in zip(self._before, self._after, strict=True))
        self.at, self.z = Vec2d(x, y), z

    def draw_overlay(
        self, canvas: Canvas, camera: Camera, colors: ModeColors, is_full: bool = False
    ) -> tuple[list[Label], pygame.Rect]:
        """Draw the trail, the arrows and the collider. Return their labels, and its rectangle."""
        along = self.trail.draw(canvas, camera, colors, self.at + Vec2d(0, self.z * RISE))
        blows = self.impulses.draw(canvas, camera, self.player.record.impulses, self.shift)
        labels = (
            vectors.draw_vectors(canvas, camera, self.player, self.shift, is_full) + blows + along
        )
        return labels, vectors.draw_collider(canvas, camera, self.player, self.at)

    def draw_strokes(self, canvas: Canvas, camera: Camera, colors: ModeColors) -> list[pygame.Rect]:
        """Draw what its modules draw, and return the places that labels must keep clear of."""
        taken: list[pygame.Rect] = []
        x, y = camera.to_screen(self.middle + Vec2d(0, self.size * 0.6))
        drawn = self.player.draw()
        every = [stroke for strokes in drawn.values() for stroke in strokes]
        self.is_hidden = any(stroke.kind == "hide" for stroke in every)
        self._images = [stroke for stroke in every if stroke.kind == "image"]
        for name, strokes in drawn.items():
            for stroke in strokes:
                color, motor = colors[name], self.player.motor
                if stroke.kind == "gauge":
                    taken.append(draw_gauge(canvas, (x, y), stroke, color))
                    y -= taken[-1].height + canvas.px(3)
                elif text := draw_stroke(canvas, camera, stroke, color, motor, self.shift):
                    taken.append(text)
        return taken

    def draw_images(self, canvas: Canvas, camera: Camera) -> None:
        """Draw the images among those strokes. They go in front of the figure."""
        motor, sprite = self.player.motor, self.figure.sprite
        for stroke in self._images:
            if picture := self._assets.picture(stroke.text):
                density = sprite.pixels_per_metre if sprite else motor.config.look.pixels_per_metre
                # One that moves with the body is drawn between ticks with it, or it would shiver.
                at = stroke.start + self.shift * (stroke.start not in self._image_places)
                draw_image(canvas, camera, stroke, picture, at, density or _USUAL_DENSITY)

    def way_ahead(self, camera: Camera, figure: pygame.Rect) -> pygame.Rect:
        """Return what is just in front of it, which the player needs to see."""
        motor = self.player.motor
        ahead = figure.move(*camera.way(motor.to_world(motor.facing)) * _AHEAD * camera.zoom)
        return ahead.union(figure) if self.player.side_view else ahead.inflate(figure.size)

    @property
    def shift(self) -> Vec2d:
        """From where it is to where it is drawn."""
        return self.at - self.player.motor.position

    @property
    def middle(self) -> Vec2d:
        """Where its middle is seen."""
        player = self.player
        rise = player.motor.config.body.height / 2 if player.side_view else max(self.z, 0) * RISE
        return self.at + player.motor.up * rise

    @property
    def size(self) -> float:
        body = self.player.motor.config.body
        return max(body.height, body.width) if self.player.side_view else 2.6 * body.width
