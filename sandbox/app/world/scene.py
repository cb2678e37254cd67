"""The world as the window shows it, between one tick and the next."""

from collections.abc import Sequence

import pygame
from pymunk import Vec2d

from sandbox.app.world.scenery import Scenery
from sandbox.levels.art import Art
from sandbox.levels.model import Point
from sandbox.overlay import vectors
from sandbox.overlay.actor import Actor
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.theme import ModeColors
from sandbox.simulation.stage import Stage

_LEAD_SECONDS = 0.3  # The camera looks this far ahead.
_SKY = Vec2d(0, 1.2)  # m. Jumps need more sky than floor.


class Scene:
    def __init__(self, stage: Stage, colors: ModeColors, art: Art | None = None) -> None:
        self.camera = Camera()
        self.character_rect = pygame.Rect()
        self.tick = stage.clock.tick  # The last that it has noticed.
        self._stage = stage
        self._colors = colors
        self._scenery = Scenery(stage.world, art)
        self._actors: dict[int, Actor] = {}

    @property
    def actors(self) -> dict[int, Actor]:
        """Those who are playing, by player."""
        for player in self._stage.playing:
            if (
                player.number not in self._actors
                or self._actors[player.number].player is not player
            ):
                self._actors[player.number] = Actor(player)
        return {player.number: self._actors[player.number] for player in self._stage.playing}

    def notice_tick(self) -> None:
        self.tick = self._stage.clock.tick
        for actor in self.actors.values():
            actor.notice_tick(actor.player.progress.respawns)

    def notice_jump_cut(self) -> None:
        self.tick = self._stage.clock.tick
        for actor in self.actors.values():
            actor.notice_jump_cut()

    def aim_at(self, pixel: Point | None) -> Vec2d:
        """Return the direction from the first player to a pixel."""
        if pixel is None:
            return Vec2d.zero()
        return (self.camera.to_world(pixel) - self._stage.players[0].motor.center).normalized()

    def draw_level(
        self, canvas: Canvas, free: pygame.Rect, alpha: float, dt: float, pace: float
    ) -> None:
        """Move the camera to keep everyone inside `free`. Game time is running at `pace`."""
        if self._scenery.world is not self._stage.world:
            self._scenery = Scenery(self._stage.world)
        actors = list(self.actors.values())
        for actor in actors:
            actor.interpolate(alpha)
            actor.figure.animate(dt, pace)
        first = actors[0].player
        lead = first.motor.planar_velocity * (_LEAD_SECONDS if pace and len(actors) == 1 else 0)
        lead += _SKY * first.side_view
        size = max(actor.size for actor in actors)
        self.camera.follow([actor.middle for actor in actors], lead, size, free, canvas.scale, dt)
        self._scenery.draw(canvas, self.camera, alpha)

    def draw_players(
        self, canvas: Canvas, followed: int, overlay: bool, captions: Sequence[pygame.Rect] = ()
    ) -> None:
        actors = self.actors
        actor = actors.pop(followed)
        labels = actor.draw_overlay(canvas, self.camera, self._colors)[0] if overlay else []
        taken = list(captions)
        for each in (*actors.values(), actor):
            taken += each.draw_strokes(canvas, self.camera, self._colors)
            self.character_rect = rect = self._draw_player(canvas, each)
            if actors:
                taken.append(_draw_tag(canvas, each, rect, taken))
        vectors.place_labels(canvas, labels, self.character_rect, taken)

    def _draw_player(self, canvas: Canvas, actor: Actor) -> pygame.Rect:
        camera, mode = self.camera, actor.player.record.mode
        rect = actor.figure.draw(canvas, camera, actor.at, actor.z, self._colors[mode])
        if actor.z <= 0:
            self._scenery.tint_with_water(canvas, camera, rect)
        return rect


def _draw_tag(
    canvas: Canvas, actor: Actor, figure: pygame.Rect, taken: list[pygame.Rect]
) -> pygame.Rect:
    rect = pygame.Rect(0, 0, canvas.px(24), canvas.px(18)).move_to(midbottom=figure.midtop)
    while rect.collidelist(taken) >= 0:
        rect.y -= rect.height
    canvas.text(
        f"P{actor.player.number + 1}", rect.center, 16, actor.figure.shell, "bold", "center"
    )
    return rect
