"""The overlay alone, on a surface that someone else's game owns."""

import pygame

from sandbox.files.problems import Problem
from sandbox.levels.model import Point
from sandbox.overlay import contenders, theme
from sandbox.overlay.actor import Actor
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import canvas_on
from sandbox.overlay.contenders import ContendersPanel
from sandbox.overlay.labels import place_labels
from sandbox.overlay.notices import Notices
from sandbox.presentation.assets import Assets
from sandbox.simulation.player import Player


class Overlay:
    def __init__(self, player: Player, assets: Assets) -> None:
        self._colors = theme.ModeColors()
        self._actor = Actor(player, assets)
        self._panel = ContendersPanel(self._colors)
        self._notices = Notices()

    def notice_tick(self) -> None:
        self._actor.notice_tick(respawns=0)

    def notice_jump_cut(self) -> None:
        self._actor.notice_jump_cut()

    def draw_world(self, surface: pygame.Surface, origin: Point, zoom: float, arrows: bool) -> None:
        """`origin` is the pixel of the world's (0, 0), and `zoom` is in pixels a metre."""
        canvas, camera, actor = canvas_on(surface), Camera(), self._actor
        camera.origin, camera.zoom = (round(origin[0]), round(origin[1])), zoom
        actor.interpolate(1.0)
        drawn = actor.draw_strokes(canvas, camera, self._colors)
        actor.draw_images(canvas, camera)
        if arrows:
            labels, collider = actor.draw_overlay(canvas, camera, self._colors)
            place_labels(canvas, labels, [collider, actor.way_ahead(camera, collider), *drawn])

    def draw_panel(
        self, surface: pygame.Surface, problems: list[Problem], warnings: list[str]
    ) -> None:
        canvas = canvas_on(surface)
        area = canvas.rect.inflate(-canvas.px(20), -canvas.px(20))
        player = self._actor.player
        size = canvas.px(contenders.WIDTH), min(canvas.px(self._panel.height(player)), area.height)
        canvas.box(panel := pygame.Rect(area.topleft, size), theme.PANEL, radius=10)
        self._panel.draw(canvas, panel, player, self._actor.trail.recent_modes())
        area.x, area.width = (left := canvas.px(contenders.WIDTH + 20)), area.right - left
        self._notices.problems, self._notices.warnings = problems, warnings
        if cards := self._notices.render(canvas.scale, area, with_warnings=True):
            surface.blit(cards, area)
